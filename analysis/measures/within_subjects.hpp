#pragma once

#include "analysis/measures/measure_table.hpp"

namespace looknext {

/// Each cell's mean with its within-subject SD, SEM and 95% interval (Cousineau 2005, Morey 2008).
/// Unset unless some subject is in several cells.
std::optional<std::vector<Estimate>> within_subject_estimates(std::span<const SubjectValues> cells);

}  // namespace looknext

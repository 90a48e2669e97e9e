#pragma once

#include "analysis/measures/measure_table.hpp"
#include "report/page.hpp"

namespace looknext {

/// The latencies and amplitudes of the primary saccade, split by the two conditions that change
/// each most.
void add_distributions(Page& page, const MeasureTable& table);

}  // namespace looknext

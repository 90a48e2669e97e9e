#pragma once

#include "io/import/context.hpp"

/// A trial's time 0, and what follows from it, for every format.
namespace looknext {

/// On the clock of the trial's events, by --onset and --onset-delay-ms. A trial that lacks what
/// they name gets a fault.
double time_zero_ms(RecordedTrial& trial, ImportContext& context);

/// Gives the trial both its fixations and its saccades, from time 0 or from an earlier go signal
/// on. If its start was not recorded, its first fixation and saccade are unknown ones.
void count_from(double zero_ms, RecordedTrial& trial, ImportContext& context);

}  // namespace looknext

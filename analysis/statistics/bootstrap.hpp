#pragma once

#include "analysis/statistics/descriptive.hpp"
#include "core/random.hpp"

namespace looknext {

/// A 95% interval for mean(a) - mean(b) from 2000 resamples of the subjects, or of the pairs. Plain
/// percentile intervals are too narrow for a few subjects, so this is the expanded kind: resampled
/// deviations are scaled by sqrt(n / (n - 1)), and the tails are those that Student's t implies.
Interval bootstrap_interval(Sample a, Sample b, bool paired, RandomStream& random);

}  // namespace looknext

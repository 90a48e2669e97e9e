#pragma once

#include <memory>

#include "analysis/statistics/descriptive.hpp"
#include "core/memo.hpp"
#include "core/random.hpp"

namespace looknext {

/// Samples of one size are all resampled by the same draws, so those are made once.
class Bootstrap {
public:
    explicit Bootstrap(std::uint64_t seed);

    /// A 95% interval for mean(a) - mean(b) from 2000 resamples of the subjects, or of the pairs.
    /// Plain percentile intervals are too narrow for a few subjects, so this is the expanded kind:
    /// resampled deviations are scaled by sqrt(n / (n - 1)), and the tails are those that Student's
    /// t implies.
    Interval interval(Sample a, Sample b, bool paired) const;

private:
    void add_resampled_errors(Sample values, int sign, std::vector<float>& errors) const;

    std::uint64_t seed_;
    /// By size and side: for each value, how often each resample has it.
    Memo<std::pair<long, int>, std::shared_ptr<const std::vector<float>>> counts_;
};

}  // namespace looknext

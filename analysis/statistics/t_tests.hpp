#pragma once

#include "analysis/statistics/descriptive.hpp"

namespace looknext {

/// A test of the mean of `a` minus the mean of `b`. With too few values, what cannot be known is
/// NaN.
struct TTest {
    double difference;
    double standard_error;
    double df;
    /// Hedges' g: the difference over the root mean of the two variances (paired: over the SD of
    /// the differences), times 1 - 3 / (4 df - 1) with the df of the SD.
    double effect_size;

    double t() const { return difference / standard_error; }
    /// Two-sided.
    double p() const;
    /// 95%
    Interval interval() const;
    /// Two one-sided tests (TOST): small if the difference lies within the bounds.
    double equivalence_p(Interval bounds) const;
};

TTest welch_test(Sample a, Sample b);
/// a[i] and b[i] are one subject's.
TTest paired_test(Sample a, Sample b);

/// Holm's step-down adjustment for a family of tests. NaN stays NaN and is not counted.
std::vector<double> holm_adjusted(Sample p_values);

}  // namespace looknext

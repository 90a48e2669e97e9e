#pragma once

#include <vector>

#include "analysis/statistics/t_tests.hpp"
#include "core/random.hpp"
#include "experiments/power/power.hpp"

namespace looknext {

/// What one subject brings to a test: a value in one of its samples. A subject whose value is NaN
/// takes up a place in an experiment and is then left out of its test, as a person would be.
struct SubjectScore {
    double value = missing;
    std::size_t sample = 0;
};

/// Independent subjects, and the test of whether the weighted sum of the samples' means is zero.
struct ScorePool {
    /// For each group of the design, equally many.
    std::vector<std::vector<SubjectScore>> groups;
    /// One for each sample.
    std::vector<double> weights;
};

/// The pool is cut into this many parts, whose disagreement gives the interval.
inline constexpr std::size_t pool_parts = 20;

/// With the Welch-Satterthwaite degrees of freedom. One sample gives the one-sample t test, and
/// the weights -1 and 1 give Welch's.
TTest test_of_all(const ScorePool& pool);

/// The chance that an experiment with `subjects` in each group has p < alpha. A part of the pool
/// must hold that many.
Share power_of(const ScorePool& pool, std::size_t subjects, double alpha, RandomStream random);

}  // namespace looknext

#pragma once

#include <vector>

#include "experiments/power/power.hpp"
#include "experiments/run/laboratory.hpp"

namespace looknext {

/// A measure at each level of a factor, for many virtual subjects.
struct SubjectPool {
    /// As the results spell them: those asked for, or else all that occur.
    Levels levels;
    /// values[r][s][c] is subject s in cell c with the request's r-th number of repeats. It is
    /// NaN, or past the end, where the subject has no value. Subjects come group after group. A
    /// cell's number is that of the level, followed by one bit for each crossed factor.
    std::vector<std::vector<std::vector<double>>> values;
    Names subjects;
    /// With the most repeats, in the group that has most.
    std::size_t trials_per_subject = 0;
    /// The trials that were simulated, and those of them that a limit cut off before an answer.
    std::size_t simulated = 0;
    std::size_t cut_off = 0;
    std::size_t anticipated = 0;
};

/// The request's factor, and then those that it is crossed with.
Names tested_factors(const PowerRequest& request);

/// Runs a laboratory that has the most repeats of the request. Fewer repeats are each subject's
/// first trials of each cell, and trials that the test cannot use are not simulated.
SubjectPool simulate_pool(const Laboratory& lab, const PowerRequest& request);

}  // namespace looknext

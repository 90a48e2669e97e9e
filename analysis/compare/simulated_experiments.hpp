#pragma once

#include "analysis/measures/measure_table.hpp"
#include "core/random.hpp"

namespace looknext {

/// Experiments of people's size, made from the subjects of a simulated run. In each, a virtual
/// subject stands in for each person, in all conditions.
class SimulatedExperiments {
public:
    static constexpr std::size_t count = 1000;

    SimulatedExperiments(std::size_t people, std::size_t virtual_subjects, RandomStream random);

    /// The mean over subjects in each experiment, or none if no virtual subject has the measure. A
    /// stand-in gives as many of its trials as its person has, or all if it has fewer.
    std::vector<double> means(const Measure& measure, const SubjectValues& people,
                              const TrialGroup& virtual_trials, RandomStream& random) const;

private:
    std::size_t virtual_subjects_;
    std::vector<std::vector<std::uint32_t>> stand_ins_;  // [person][experiment]
};

/// The share of `values` below `value`, counting half of those equal to it.
double share_below(Sample values, double value);

}  // namespace looknext

#include "analysis/compare/simulated_experiments.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace looknext {
namespace {

// A virtual subject's trials in random order, so that any stretch of them is a random sample.
class StandIn {
public:
    StandIn(const Measure& measure, std::span<const Record* const> trials, RandomStream& random)
        : whole_(value_of(measure, trials).first) {
        std::ranges::copy_if(trials, std::back_inserter(trials_),
                             [&](const Record* trial) { return measure.has_value_in(*trial); });
        random.shuffle(trials_);
        const std::vector<double> values = trial_values(measure, trials_);
        std::partial_sum(values.begin(), values.end(), std::back_inserter(sums_));
        for (std::size_t i = 0; measure.of_events != nullptr && i < trials_.size(); ++i) {
            starts_.push_back(starts_.back() + trial_values(measure, {&trials_[i], 1}).size());
        }
    }

    double whole() const { return whole_; }
    bool has_value() const { return !std::isnan(whole_); }

    double value(const Measure& measure, std::size_t trials, RandomStream& random) const {
        if (trials >= trials_.size()) {
            return whole_;
        }
        const std::size_t first = random.below(trials_.size() - trials + 1);
        if (measure.statistic == Statistic::mean) {
            const auto start = [&](std::size_t i) { return starts_.size() > 1 ? starts_[i] : i; };
            return (sums_[start(first + trials)] - sums_[start(first)]) /
                   static_cast<double>(start(first + trials) - start(first));
        }
        const double part = value_of(measure, std::span(trials_).subspan(first, trials)).first;
        return std::isnan(part) ? whole_ : part;
    }

private:
    double whole_;
    std::vector<const Record*> trials_;
    std::vector<double> sums_{0};
    std::vector<std::size_t> starts_{0};  // for a pooled measure, of each trial's values
};

}  // namespace

SimulatedExperiments::SimulatedExperiments(std::size_t people, std::size_t virtual_subjects,
                                           RandomStream random)
    : virtual_subjects_(virtual_subjects), stand_ins_(people) {
    // A Polya urn: each subject drawn goes back with a copy. Beyond the variance of a mean of n,
    // this adds that of knowing the population only through N subjects.
    for (std::size_t experiment = 0; experiment < count; ++experiment) {
        for (std::size_t person = 0; person < people; ++person) {
            const std::size_t ball = random.below(virtual_subjects + person);
            stand_ins_[person].push_back(
                ball < virtual_subjects ? ball : stand_ins_[ball - virtual_subjects].back());
        }
    }
}

std::vector<double> SimulatedExperiments::means(const Measure& measure, const SubjectValues& people,
                                                const TrialGroup& virtual_trials,
                                                RandomStream& random) const {
    std::vector<StandIn> present;
    std::vector<std::optional<std::size_t>> place_of(virtual_subjects_);
    for (const auto own : by_subject(virtual_trials)) {
        if (StandIn stand_in(measure, own, random); stand_in.has_value()) {
            place_of[own.front()->subject] = present.size();
            present.push_back(std::move(stand_in));
        }
    }
    if (present.empty()) {
        return {};
    }
    // A subject who is not in this condition, as in a design with groups, is replaced by one who
    // is.
    std::vector<std::size_t> order(present.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    std::size_t replaced = 0;
    for (std::optional<std::size_t>& place : place_of) {
        place = place ? *place : order[replaced++ % order.size()];
    }
    // Measured from one of the values, so that equal values have exactly that mean.
    const double origin = present[0].whole();
    std::vector<double> all(count);
    for (const auto [person, trials] : std::views::zip(people.subjects, people.trials)) {
        for (auto&& [sum, drawn] : std::views::zip(all, stand_ins_[person])) {
            sum += present[*place_of[drawn]].value(measure, trials, random) - origin;
        }
    }
    for (double& sum : all) {
        sum = origin + sum / static_cast<double>(people.subjects.size());
    }
    return all;
}

double share_below(Sample values, double value) {
    const double slack = 1e-9 * (1 + std::abs(value));
    double below = 0;
    for (const double other : values) {
        below += other < value - slack ? 1 : other <= value + slack ? 0.5 : 0;
    }
    return below / static_cast<double>(values.size());
}

}  // namespace looknext

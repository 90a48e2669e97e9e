#include "experiments/power/unfitted_spread.hpp"

#include <algorithm>

#include "experiments/power/subject_pool.hpp"

namespace looknext {
namespace {

// The spreads that have been fitted to people lie about this, on the log scale.
constexpr double ordinary_spread = 0.25;
constexpr std::size_t smallest_pool = 200;
constexpr std::size_t most_subjects = 800;
// With 200 parameters, chance passes this in about one search of a hundred.
constexpr double least_t = 4;
// A parameter matters if it moves the scores by a fifth of their SD, or a tenth of the effect.
constexpr double least_share_of_sd = 0.2;
constexpr double least_share_of_effect = 0.1;

// Parameters that change perception are left alone, as each subject would need percepts of its own.
std::vector<UnfittedSpread> candidates_in(const Population& population) {
    const Names varied = population.varied();
    std::vector<UnfittedSpread> candidates;
    for (const Parameter& parameter : population.kind->parameters) {
        const auto* mean = std::get_if<double>(&population.mean.value(parameter.name));
        if (mean != nullptr && *mean != 0 && std::isfinite(*mean) && !parameter.whole &&
            !parameter.changes_perception() && !holds(varied, parameter.name)) {
            const bool linear = parameter.scale == ParameterScale::linear;
            candidates.push_back(
                {parameter.name, ordinary_spread * (linear ? std::abs(*mean) : 1)});
        }
    }
    return candidates;
}

// Each score less the mean of its group, in the order of the subjects.
std::vector<double> deviations_of(const ScorePool& pool) {
    std::vector<double> deviations;
    for (const std::vector<SubjectScore>& group : pool.groups) {
        std::vector<double> known;
        for (const SubjectScore& score : group) {
            if (!std::isnan(score.value)) {
                known.push_back(score.value);
            }
        }
        const double mean = mean_of(known);
        for (const SubjectScore& score : group) {
            deviations.push_back(score.value - mean);
        }
    }
    return deviations;
}

}  // namespace

// All candidates get a spread at once. Their draws are independent, so the regression of
// the scores on each tells its own part.
std::vector<UnfittedSpread> find_unfitted_spreads(const Laboratory& lab, PowerRequest request,
                                                  const Scoring& scoring, const ScorePool& scores) {
    const Population& given = *lab.inventory().members[0].population;
    std::vector<UnfittedSpread> found = candidates_in(given);
    // A wider spread stands out better from the noise of trials, but could turn a linear value's
    // sign.
    const auto widening = [&](const UnfittedSpread& one) {
        return given.mean.row(one.parameter).scale == ParameterScale::linear ? 1 : 2;
    };
    if (found.empty()) {
        return {};
    }
    request.repeats = {request.repeats.back()};
    request.experiment.set("repeats", request.repeats[0]);
    for (const UnfittedSpread& candidate : found) {
        request.experiment.set("observer.spread." + candidate.parameter,
                               widening(candidate) * candidate.spread);
    }
    const std::size_t groups = scores.groups.size();
    const std::size_t subjects =
        std::clamp(groups * scores.groups[0].size(), smallest_pool, most_subjects);
    Laboratory probe({request.experiment, (subjects + groups - 1) / groups}, lab.monitor());
    probe.instruct_observers();
    const SubjectPool pool = simulate_pool(probe, request);
    const std::vector<double> deviations = deviations_of(scoring.scores_of(pool.values[0], groups));

    const Population& population = *probe.inventory().members[0].population;
    std::vector<double> y;
    std::vector<std::vector<double>> draws(found.size());
    for (std::size_t subject = 0; subject < deviations.size(); ++subject) {
        if (!std::isnan(deviations[subject])) {
            y.push_back(deviations[subject]);
            const ParameterSet own = population.draw(*probe.info().seed, pool.subjects[subject]);
            for (std::size_t i = 0; i < found.size(); ++i) {
                draws[i].push_back(
                    to_scale(own.row(found[i].parameter), own.number(found[i].parameter)));
            }
        }
    }
    const auto n = static_cast<double>(y.size());
    const double sd = std::sqrt(variance_of(y));
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double mean = mean_of(draws[i]);
        double products = 0;
        for (std::size_t subject = 0; subject < y.size(); ++subject) {
            products += (draws[i][subject] - mean) * y[subject];
        }
        const double r = std::abs(products) / ((n - 1) * sd * std::sqrt(variance_of(draws[i])));
        found[i].score_sd =
            r * std::sqrt((n - 2) / (1 - r * r)) >= least_t ? r * sd / widening(found[i]) : 0;
    }
    std::vector<double> own = deviations_of(scores);
    std::erase_if(own, [](double value) { return std::isnan(value); });
    const double least_sd =
        std::min(least_share_of_sd * std::sqrt(variance_of(own)),
                 least_share_of_effect * std::abs(test_of_all(scores).difference));
    std::erase_if(found, [&](const UnfittedSpread& one) { return !(one.score_sd > least_sd); });
    std::ranges::sort(found, std::greater{}, &UnfittedSpread::score_sd);
    return found;
}

}  // namespace looknext

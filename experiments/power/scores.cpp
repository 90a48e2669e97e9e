#include "experiments/power/scores.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace looknext {

Scoring::Scoring(const std::vector<double>& weights, std::size_t crossed, const Subjects& subjects)
    : weights_(weights.size() << crossed, 1), samples_(weights_.size()) {
    for (std::size_t factor = 0; factor <= crossed; ++factor) {
        const std::vector<double> own = factor == 0 ? weights : std::vector<double>{-1, 1};
        const auto level_of = [&](std::size_t cell) {
            return (cell >> (crossed - factor)) % own.size();
        };
        const bool within = std::ranges::any_of(subjects, [&](const std::vector<double>& values) {
            std::optional<std::size_t> met;
            for (std::size_t cell = 0; cell < values.size(); ++cell) {
                if (!std::isnan(values[cell]) &&
                    (met = met.value_or(level_of(cell))) != level_of(cell)) {
                    return true;
                }
            }
            return false;
        });
        has_within_ = has_within_ || within;
        for (std::size_t cell = 0; cell < weights_.size(); ++cell) {
            if (within) {
                weights_[cell] *= own[level_of(cell)];
            } else {
                samples_[cell] = samples_[cell] * own.size() + level_of(cell);
            }
        }
        if (!within) {
            std::vector<double> products;
            for (const auto [before, weight] :
                 std::views::cartesian_product(sample_weights_, own)) {
                products.push_back(before * weight);
            }
            sample_weights_ = products;
        }
    }
}

SubjectScore Scoring::score_of(const std::vector<double>& values) const {
    const auto first =
        std::ranges::find_if_not(values, [](double value) { return std::isnan(value); });
    if (first == values.end()) {
        return {};
    }
    // Weights within subjects add up to 0. Counting from the first value keeps equal values at
    // exactly 0.
    SubjectScore score{has_within_ ? 0 : *first, samples_[first - values.begin()]};
    for (std::size_t cell = 0; has_within_ && cell < weights_.size(); ++cell) {
        if (samples_[cell] == score.sample) {
            score.value +=
                cell < values.size() ? (values[cell] - *first) * weights_[cell] : missing;
        }
    }
    return score;
}

ScorePool Scoring::scores_of(const Subjects& subjects, std::size_t groups) const {
    ScorePool pool{std::vector<std::vector<SubjectScore>>(groups), sample_weights_};
    for (std::size_t subject = 0; subject < subjects.size(); ++subject) {
        pool.groups[subject * groups / subjects.size()].push_back(score_of(subjects[subject]));
    }
    return pool;
}

// Sample i moves by d w_i / sum w^2, which adds d to the weighted sum of the means.
ScorePool with_effect(ScorePool pool, double effect) {
    const std::vector<double>& weights = pool.weights;
    const double step = (effect - test_of_all(pool).difference) /
                        std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    for (SubjectScore& score : pool.groups | std::views::join) {
        score.value += step * weights[score.sample];
    }
    return pool;
}

ScorePool with_spread(ScorePool pool, double sd, RandomStream random) {
    for (SubjectScore& score : pool.groups | std::views::join) {
        score.value += sd * random.normal();
    }
    return pool;
}

}  // namespace looknext

#pragma once

#include "experiments/power/resampling.hpp"

namespace looknext {

/// Turns each subject's cells, numbered as in a SubjectPool, into one score. The factors within
/// subjects make the score, and those between subjects make the samples.
class Scoring {
public:
    using Subjects = std::vector<std::vector<double>>;

    /// `weights` are those of the first factor's levels; each of `crossed` more has -1 and 1. A
    /// factor is within subjects if one of `subjects` has two of its levels.
    Scoring(const std::vector<double>& weights, std::size_t crossed, const Subjects& subjects);

    bool has_within() const { return has_within_; }
    bool has_between() const { return sample_weights_.size() > 1; }
    ScorePool scores_of(const Subjects& subjects, std::size_t groups) const;

private:
    SubjectScore score_of(const std::vector<double>& values) const;

    // For each cell.
    std::vector<double> weights_;
    std::vector<std::size_t> samples_;
    std::vector<double> sample_weights_{1};
    bool has_within_ = false;
};

/// The same scores, moved so that the effect in the whole pool is `effect`.
ScorePool with_effect(ScorePool pool, double effect);

/// The same scores, each with a normal deviation of this SD.
ScorePool with_spread(ScorePool pool, double sd, RandomStream random);

}  // namespace looknext

#pragma once

#include "experiments/power/scores.hpp"
#include "experiments/run/laboratory.hpp"

namespace looknext {

/// The parameters without a spread that would add to the variance of `scores`, which are those of
/// `lab`, if they had one. It runs a smaller pool; an observer that refuses it is an InputError.
std::vector<UnfittedSpread> find_unfitted_spreads(const Laboratory& lab, PowerRequest request,
                                                  const Scoring& scoring, const ScorePool& scores);

}  // namespace looknext

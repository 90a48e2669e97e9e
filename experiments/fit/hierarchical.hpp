#pragma once

#include <functional>
#include <span>
#include <vector>

/// Maximum likelihood for parameters that differ between subjects. It knows nothing of eyes.
///
/// Subject s has the values m + u_s, with u_s ~ N(0, spread^2). The means and all u_s maximise the
/// posterior; the spreads maximise the evidence in Laplace's approximation. Parameters should be
/// scaled so that 1 is a large change.
namespace looknext {

/// How one parameter is for one subject.
enum class Pooling {
    idle,    ///< it has no bearing on the subject
    shared,  ///< it is the mean
    pooled,  ///< it is drawn from the population
    apart,   ///< it is the subject's own, and says next to nothing about the population
};

struct HierarchicalProblem {
    /// Also the centre of a weak prior on the means (SD 3), which holds what the data leave open.
    std::vector<double> start;
    /// By subject, then parameter.
    std::vector<std::vector<Pooling>> pooling;
    /// The log-likelihood of each of a subject's observations. Any thread may call it.
    std::function<std::vector<double>(std::size_t subject, std::span<const double> values)>
        log_likelihoods;
};

struct Estimates {
    std::vector<double> values;
    std::vector<double> standard_errors;
};

struct HierarchicalFit {
    Estimates mean;
    std::vector<double> spread;  ///< zero for a parameter that no subject pools
    std::vector<Estimates> subjects;
    bool converged = false;
    /// By subject and parameter: whether it moves any of the observations.
    std::vector<std::vector<char>> matters;
};

/// With `from`, it starts at that fit and keeps its spreads. `on_round` is called after each round.
HierarchicalFit fit_hierarchical(const HierarchicalProblem& problem,
                                 const HierarchicalFit* from = nullptr,
                                 const std::function<void()>& on_round = {});

/// The most rounds that it takes.
inline constexpr int max_fit_rounds = 100;

}  // namespace looknext

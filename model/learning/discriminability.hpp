#pragma once

#include <vector>

#include "model/learning/learned_objects.hpp"
#include "model/priority/inhomogeneity.hpp"

/// Target-distractor discriminability (thesis Sec. 10.2): 0 is perfect and 1 is chance.
namespace looknext {

/// Classes are numbered as in LearnedObjects::names. A figure that needs a class without examples
/// is NaN, and means leave it out.
struct Discriminability {
    /// The number of examples of each class.
    std::vector<int> examples;
    /// [t][d]: the mean weight of the examples of class d when t is the target (Eq. 10.2).
    std::vector<std::vector<double>> mean_weight;
    /// [shown][taken for]: the share of a class's examples that get each class as the likeliest.
    std::vector<std::vector<double>> confusion;

    /// alpha_td of Eq. 10.3.
    double alpha(std::size_t target, std::size_t distractor) const;
    /// Its mean over distractors, Eq. 10.7.
    double mu_alpha(std::size_t target) const;
    /// Its mean over all pairs, Eq. 10.5.
    double mu_alpha() const;
};

/// Examples are matched to the classes by name; those of other classes are left out.
Discriminability discriminability(const LearnedObjects& learned, const Examples& examples,
                                  const Inhomogeneity& inhomogeneity);

/// The chance that the next saccade goes to a target: Eq. 10.4, or Eq. 10.6 for a mean alpha.
constexpr double p_saccade_to_target(double alpha, int targets, int distractors) {
    return targets / (targets + alpha * distractors);
}

}  // namespace looknext

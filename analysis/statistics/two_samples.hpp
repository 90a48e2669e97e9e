#pragma once

#include "analysis/statistics/descriptive.hpp"
#include "core/random.hpp"

/// Distances between two distributions. The samples are sorted; an empty one gives NaN.
namespace looknext {

/// Kolmogorov-Smirnov: the largest gap between the two cumulative distributions.
double ks_distance(Sample a, Sample b);

/// The chance of a gap this large between independent draws from one continuous distribution:
/// exact if n m < 10000, and otherwise from Kolmogorov's limit, as in R.
double ks_p_value(double distance, std::size_t n, std::size_t m);

/// The same chance when values come in clusters, such as subjects' trials, from 499 reassignments
/// of whole clusters to the two sides. The clusters need not be sorted.
double ks_cluster_p_value(const std::vector<std::vector<double>>& a,
                          const std::vector<std::vector<double>>& b, RandomStream& random);

/// The earth mover's distance: the area between the two cumulative distributions.
double wasserstein_distance(Sample a, Sample b);

}  // namespace looknext

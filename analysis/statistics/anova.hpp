#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace looknext {

/// One subject's value in one cell of the design.
struct AnovaValue {
    std::size_t subject = 0;
    std::vector<std::string> levels;  ///< one for each factor
    double value = 0;
};

struct AnovaEffect {
    std::string name;  ///< "gap", or "gap x side"
    double df = 0;
    double error_df = 0;
    double f = 0;
    double partial_eta_squared = 0;
    double p = 0;
    /// The corrections for sphericity. Effects between subjects have an epsilon of 1.
    double greenhouse_geisser_epsilon = 1;
    double greenhouse_geisser_p = 0;
    double huynh_feldt_epsilon = 1;  ///< with Lecoutre's correction, at most 1
    double huynh_feldt_p = 0;
    double sum_of_squares = 0;
    /// Against the errors of all strata: every factor is taken as manipulated.
    double generalized_eta_squared = 0;
    /// The places of its factors in the Factorial.
    std::vector<std::size_t> factors;
};

struct Anova {
    std::vector<AnovaEffect> effects;
    std::size_t subjects = 0;
    /// Subjects who lack a cell, and are left out.
    std::size_t incomplete_subjects = 0;
};

inline constexpr std::size_t max_anova_cells = 256;

/// Repeated-measures, between-subjects or mixed ANOVA with type III sums of squares. A factor is
/// within subjects if any subject has two of its levels. Factors of one kind that are not fully
/// crossed count as a single factor. There are no effects without error degrees of freedom, or with
/// more than max_anova_cells cells of one kind.
Anova anova(const std::vector<std::string>& factors, const std::vector<AnovaValue>& observations);

}  // namespace looknext

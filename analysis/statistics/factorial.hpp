#pragma once

#include <map>
#include <optional>
#include <span>

#include <Eigen/Core>

#include "analysis/statistics/anova.hpp"
#include "analysis/statistics/t_tests.hpp"
#include "core/lists.hpp"

namespace looknext {

/// The linear model behind anova(): a row of cell values for each subject, and a mean row for each
/// group. Any hypothesis L B M = 0 on those means is tested against the error of all groups. It
/// needs Eigen, so only this library's source files include it.
class Factorial {
public:
    struct Factor {
        std::string name;
        bool within = false;
        /// The factors that it stands for, and their values at each level.
        Names parts;
        std::vector<Names> part_levels;
    };
    /// A level for some factors, each by its place. The others are averaged over.
    using At = std::map<std::size_t, std::size_t>;

    Factorial(const Names& factors, const std::vector<AnovaValue>& observations);

    /// Those that vary, the between-subject ones first.
    const std::vector<Factor>& factors() const { return factors_; }
    /// Every main effect and interaction.
    Anova anova() const;
    /// The effect or interaction of the factors in `term`. Unset where subjects do not differ.
    std::optional<AnovaEffect> effect(std::span<const std::size_t> term, const At& at) const;
    /// The marginal mean at `a`, minus that at `b` if there is one. The effect size is Cohen's d,
    /// by the pooled SD of the subjects' scores: within subjects, of their differences.
    TTest contrast(const At& a, const std::optional<At>& b = {}) const;

private:
    using Matrix = Eigen::MatrixXd;
    struct Stratum;

    void add_factors(const Names& names, const std::map<Names, std::size_t>& cells, bool within);
    Matrix weights(bool within, std::span<const std::size_t> term, const At& at) const;
    Stratum stratum_of(const Matrix& contrasts) const;
    bool has_error(const Stratum& stratum) const;
    AnovaEffect effect_of(const Stratum& stratum, std::span<const std::size_t> term,
                          const At& at) const;

    std::vector<Factor> factors_;
    Matrix values_;  // of the subjects who have every cell
    std::vector<Eigen::Index> groups_;
    Eigen::RowVectorXd group_sizes_;
    std::size_t incomplete_subjects_ = 0;
    double total_ss_ = 0;
};

}  // namespace looknext

#include "analysis/statistics/factorial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <unsupported/Eigen/KroneckerProduct>

#include "analysis/statistics/distributions.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

// Products are lazy and sum along rows, which Eigen does term by term. Its other ways round
// differently with the processor's caches and vector width.

namespace looknext {
namespace {

using Matrix = Eigen::MatrixXd;

Matrix helmert(int levels) {
    Matrix rows = Matrix::Zero(levels - 1, levels);
    for (int k = 1; k < levels; ++k) {
        rows.row(k - 1).head(k).fill(1 / std::sqrt(k * (k + 1)));
        rows(k - 1, k) = -k * rows(k - 1, 0);
    }
    return rows;
}

// (L m)' (L D L')^-1 (L m) with D = diag(1 / n), summed over the columns m of group means. Making
// the rows of L orthogonal under D removes the inverse.
double hypothesis_ss(Matrix l, const Matrix& group_means, const Eigen::RowVectorXd& group_sizes) {
    const auto weighted_dot = [&](Eigen::Index a, Eigen::Index b) {
        return l.row(a).cwiseProduct(l.row(b)).cwiseQuotient(group_sizes).sum();
    };
    double ss = 0;
    for (Eigen::Index row = 0; row < l.rows(); ++row) {
        for (Eigen::Index prior = 0; prior < row; ++prior) {
            l.row(row) -= weighted_dot(row, prior) / weighted_dot(prior, prior) * l.row(prior);
        }
        for (const auto& means : group_means.colwise()) {
            ss += square(l.row(row).dot(means)) / weighted_dot(row, row);
        }
    }
    return ss;
}

bool is_within(std::size_t factor, const std::vector<AnovaValue>& observations) {
    std::map<std::size_t, std::string> first_level;
    return std::ranges::any_of(observations, [&](const AnovaValue& observation) {
        const std::string& level = observation.levels[factor];
        return first_level.try_emplace(observation.subject, level).first->second != level;
    });
}

// The cells that the factors of one kind make, numbered with the first factor changing slowest.
struct Cells {
    void add_factor(const std::string& name, std::size_t place) {
        names.push_back(name);
        places.push_back(place);
    }
    Names levels_of(const AnovaValue& observation) const {
        Names levels;
        for (const std::size_t place : places) {
            levels.push_back(observation.levels[place]);
        }
        return levels;
    }
    void number(const std::vector<AnovaValue>& observations) {
        for (const AnovaValue& observation : observations) {
            numbers[levels_of(observation)];
        }
        std::size_t next = 0;
        for (auto& cell : numbers) {
            cell.second = next++;
        }
    }
    Eigen::Index of(const AnovaValue& observation) const {
        return static_cast<Eigen::Index>(numbers.at(levels_of(observation)));
    }

    Names names;
    std::vector<std::size_t> places;
    std::map<Names, std::size_t> numbers;
};

}  // namespace

// The subjects' scores on some within-subject contrasts.
struct Factorial::Stratum {
    Matrix group_means;  // a row for each group, a column for each contrast
    double error_ss = 0;
    double epsilon = 1;
};

Factorial::Factorial(const Names& factors, const std::vector<AnovaValue>& observations) {
    Cells within;
    Cells between;
    for (std::size_t factor = 0; factor < factors.size(); ++factor) {
        (is_within(factor, observations) ? within : between).add_factor(factors[factor], factor);
    }
    within.number(observations);
    between.number(observations);
    add_factors(between.names, between.numbers, false);
    add_factors(within.names, within.numbers, true);
    const std::size_t groups = between.numbers.size();
    const std::size_t cells = within.numbers.size();
    if (std::max(groups, cells) > max_anova_cells) {
        return;
    }
    std::map<std::size_t, std::vector<const AnovaValue*>> by_subject;
    for (const AnovaValue& observation : observations) {
        by_subject[observation.subject].push_back(&observation);
        total_ss_ += square(observation.value);
    }
    incomplete_subjects_ =
        std::erase_if(by_subject, [&](const auto& entry) { return entry.second.size() != cells; });
    values_ = Matrix::Zero(std::ssize(by_subject), static_cast<Eigen::Index>(cells));
    group_sizes_ = Eigen::RowVectorXd::Zero(static_cast<Eigen::Index>(groups));
    for (const auto& [subject, own] : by_subject) {
        for (const AnovaValue* cell : own) {
            values_(std::ssize(groups_), within.of(*cell)) = cell->value;
        }
        ++group_sizes_[groups_.emplace_back(between.of(*own[0]))];
    }
}

void Factorial::add_factors(const Names& names, const std::map<Names, std::size_t>& cells,
                            bool within) {
    std::vector<Factor> own;
    Factor merged{.within = within, .part_levels = std::vector<Names>(cells.size())};
    double crossed = 1;
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::set<std::string> levels;
        for (const auto& cell : cells) {
            levels.insert(cell.first[i]);
        }
        if (levels.size() > 1) {
            own.push_back({names[i], within, {names[i]}});
            for (const std::string& level : levels) {
                own.back().part_levels.push_back({level});
            }
            crossed *= static_cast<double>(levels.size());
            merged.parts.push_back(names[i]);
            for (const auto& [cell, number] : cells) {
                merged.part_levels[number].push_back(cell[i]);
            }
        }
    }
    if (!own.empty() && crossed != static_cast<double>(cells.size())) {
        merged.name = join(merged.parts, " + ");
        own = {merged};
    }
    factors_.append_range(own);
}

// Orthonormal rows over the cells of one kind: the Kronecker product of Helmert contrasts for the
// term's factors, of one level for those that `at` names, and of the mean for the others.
Matrix Factorial::weights(bool within, std::span<const std::size_t> term, const At& at) const {
    Matrix product = Matrix::Ones(1, 1);
    for (std::size_t i = 0; i < factors_.size(); ++i) {
        if (factors_[i].within != within) {
            continue;
        }
        const auto levels = static_cast<int>(factors_[i].part_levels.size());
        Matrix own = Matrix::Constant(1, levels, 1 / std::sqrt(levels));
        if (holds(term, i)) {
            own = helmert(levels);
        } else if (at.contains(i)) {
            own = Eigen::RowVectorXd::Unit(levels, static_cast<Eigen::Index>(at.at(i)));
        }
        product = Eigen::kroneckerProduct(product, own).eval();
    }
    return product;
}

Factorial::Stratum Factorial::stratum_of(const Matrix& contrasts) const {
    const Matrix scores = values_.lazyProduct(contrasts.transpose());
    Matrix means = Matrix::Zero(group_sizes_.size(), scores.cols());
    for (Eigen::Index i = 0; i < scores.rows(); ++i) {
        means.row(groups_[i]) += scores.row(i) / group_sizes_[groups_[i]];
    }
    const Matrix residuals = (scores - means(groups_, Eigen::all)).transpose();
    // Greenhouse-Geisser: trace(E)^2 / (p trace(E^2)), with E the residual products.
    const Matrix e = residuals.lazyProduct(residuals.transpose());
    const double trace_of_square = std::inner_product(e.data(), e.data() + e.size(), e.data(), 0.0);
    const auto p = static_cast<double>(e.rows());
    return {means, e.trace(), square(e.trace()) / (p * trace_of_square)};
}

// Where subjects do not differ, what is left of the error is rounding.
bool Factorial::has_error(const Stratum& stratum) const {
    return stratum.error_ss > 1e-20 * total_ss_;
}

AnovaEffect Factorial::effect_of(const Stratum& stratum, std::span<const std::size_t> term,
                                 const At& at) const {
    const Matrix hypothesis = weights(false, term, at);
    const auto p = static_cast<double>(stratum.group_means.cols());
    const auto subject_df = static_cast<double>(values_.rows() - hypothesis.cols());
    const double ss = hypothesis_ss(hypothesis, stratum.group_means, group_sizes_);
    AnovaEffect effect{.df = p * static_cast<double>(hypothesis.rows()),
                       .error_df = p * subject_df};
    effect.f = ss / effect.df / (stratum.error_ss / effect.error_df);
    effect.partial_eta_squared = ss / (ss + stratum.error_ss);
    if (p > 1) {
        const double rank = p * stratum.epsilon;
        effect.greenhouse_geisser_epsilon = stratum.epsilon;
        effect.huynh_feldt_epsilon =
            std::min(1.0, std::max(stratum.epsilon, ((subject_df + 1) * rank - 2) /
                                                        (p * std::max(subject_df - rank, 1e-9))));
    }
    const auto p_value = [&](double epsilon) {
        return f_upper_tail(effect.f, epsilon * effect.df, epsilon * effect.error_df);
    };
    effect.p = p_value(1);
    effect.greenhouse_geisser_p = p_value(effect.greenhouse_geisser_epsilon);
    effect.huynh_feldt_p = p_value(effect.huynh_feldt_epsilon);
    effect.sum_of_squares = ss;
    effect.factors = {term.begin(), term.end()};
    Names names;
    for (const std::size_t factor : term) {
        names.push_back(factors_[factor].name);
    }
    effect.name = join(names, " x ");
    return effect;
}

std::optional<AnovaEffect> Factorial::effect(std::span<const std::size_t> term,
                                             const At& at) const {
    const Stratum stratum = stratum_of(weights(true, term, at));
    return has_error(stratum) ? std::optional(effect_of(stratum, term, at)) : std::nullopt;
}

Anova Factorial::anova() const {
    Anova result{.subjects = groups_.size(), .incomplete_subjects = incomplete_subjects_};
    if (std::ssize(groups_) <= group_sizes_.size() || group_sizes_.minCoeff() == 0) {
        return result;
    }
    // A term is a set of factors, one bit each.
    const auto term_of = [&](unsigned bits) {
        std::vector<std::size_t> term;
        for (std::size_t i = 0; i < factors_.size(); ++i) {
            if ((bits >> i & 1U) != 0) {
                term.push_back(i);
            }
        }
        return term;
    };
    const unsigned between_terms = 1U << std::ranges::count(factors_, false, &Factor::within);
    double error_ss = 0;
    for (unsigned inner = 0; inner < 1U << factors_.size(); inner += between_terms) {
        const Stratum stratum = stratum_of(weights(true, term_of(inner), {}));
        error_ss += stratum.error_ss;
        for (unsigned outer = inner == 0 ? 1 : 0; has_error(stratum) && outer < between_terms;
             ++outer) {
            result.effects.push_back(effect_of(stratum, term_of(inner + outer), {}));
        }
    }
    for (AnovaEffect& effect : result.effects) {
        effect.generalized_eta_squared = effect.sum_of_squares / (effect.sum_of_squares + error_ss);
    }
    return result;
}

// l' B m, whose variance is that of the scores on m times the sum of l^2 / n over the groups.
TTest Factorial::contrast(const At& a, const std::optional<At>& b) const {
    const auto means_of = [&](bool within) {
        const auto mean_at = [&](const At& at) -> Matrix {
            const Matrix row = weights(within, {}, at);
            return row / row.sum();
        };
        const Matrix own = mean_at(a);
        return b && mean_at(*b) != own ? Matrix(own - mean_at(*b)) : own;
    };
    const Matrix l = means_of(false);
    const Stratum stratum = stratum_of(means_of(true));
    const auto df = static_cast<double>(values_.rows() - group_sizes_.size());
    const double sd = has_error(stratum) ? std::sqrt(stratum.error_ss / df) : 0;
    const double estimate = l.row(0).dot(stratum.group_means.col(0));
    return {estimate, sd * std::sqrt(l.cwiseAbs2().cwiseQuotient(group_sizes_).sum()), df,
            estimate / sd};
}

Anova anova(const Names& factors, const std::vector<AnovaValue>& observations) {
    return Factorial(factors, observations).anova();
}

}  // namespace looknext

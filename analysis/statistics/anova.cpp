#include "analysis/statistics/anova.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "analysis/statistics/distributions.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace looknext {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;  // rows
using Words = std::vector<std::string>;

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// The cells that some factors make, with the first factor changing slowest.
class Layout {
public:
    Layout(const Words& factors, std::vector<std::size_t> chosen,
           const std::vector<AnovaValue>& observations)
        : chosen_(std::move(chosen)) {
        for (const AnovaValue& observation : observations) {
            cells_[levels_of(observation)];
        }
        std::size_t next = 0;
        for (auto& cell : cells_) {
            cell.second = next++;
        }
        double crossed = 1;
        for (std::size_t i = 0; i < chosen_.size(); ++i) {
            std::set<std::string> levels;
            for (const auto& cell : cells_) {
                levels.insert(cell.first[i]);
            }
            if (levels.size() > 1) {
                names_.push_back(factors[chosen_[i]]);
                sizes_.push_back(levels.size());
                crossed *= static_cast<double>(levels.size());
            }
        }
        if (crossed != static_cast<double>(size())) {
            names_ = {join(names_, " + ")};
            sizes_ = {size()};
        }
    }

    std::size_t size() const { return cells_.size(); }
    std::size_t cell_of(const AnovaValue& observation) const {
        return cells_.at(levels_of(observation));
    }
    // A term is a set of factors, one bit each.
    unsigned terms() const { return 1U << sizes_.size(); }
    void add_names(unsigned term, Words& names) const {
        for (std::size_t i = 0; i < names_.size(); ++i) {
            if ((term >> i & 1) != 0) {
                names.push_back(names_[i]);
            }
        }
    }

    // Orthonormal: the Kronecker product of Helmert contrasts for the term's factors, and of the
    // mean for the others.
    Matrix contrasts(unsigned term) const {
        Matrix product{{1}};
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
            const Matrix own = (term >> i & 1) != 0 ? helmert(sizes_[i]) : mean(sizes_[i]);
            Matrix next;
            for (const Vector& outer : product) {
                for (const Vector& inner : own) {
                    Vector& row = next.emplace_back(outer.size() * inner.size());
                    for (std::size_t k = 0; k < row.size(); ++k) {
                        row[k] = outer[k / inner.size()] * inner[k % inner.size()];
                    }
                }
            }
            product = std::move(next);
        }
        return product;
    }

private:
    static Matrix mean(std::size_t levels) {
        return {Vector(levels, 1 / std::sqrt(static_cast<double>(levels)))};
    }
    static Matrix helmert(std::size_t levels) {
        Matrix rows;
        for (std::size_t k = 1; k < levels; ++k) {
            const double weight = 1 / std::sqrt(static_cast<double>(k * (k + 1)));
            Vector& row = rows.emplace_back(k, weight);
            row.push_back(-static_cast<double>(k) * weight);
            row.resize(levels);
        }
        return rows;
    }
    Words levels_of(const AnovaValue& observation) const {
        Words levels;
        for (const std::size_t factor : chosen_) {
            levels.push_back(observation.levels[factor]);
        }
        return levels;
    }

    std::vector<std::size_t> chosen_;
    std::map<Words, std::size_t> cells_;
    Words names_;
    std::vector<std::size_t> sizes_;
};

struct Subject {
    std::size_t group = 0;
    Vector values;
    std::size_t filled = 0;
};

// The subjects' scores on the contrasts of one within-subject term.
struct Stratum {
    Matrix group_means;  // [contrast][group]
    double error_ss = 0;
    double epsilon = 1;
};

Stratum stratum_of(const Matrix& contrasts, const std::vector<Subject>& subjects,
                   const Vector& group_sizes) {
    Stratum stratum;
    Matrix residuals;
    for (const Vector& contrast : contrasts) {
        Vector& scores = residuals.emplace_back();
        Vector& means = stratum.group_means.emplace_back(group_sizes.size());
        for (const Subject& subject : subjects) {
            scores.push_back(dot(contrast, subject.values));
            means[subject.group] += scores.back() / group_sizes[subject.group];
        }
        for (std::size_t i = 0; i < subjects.size(); ++i) {
            scores[i] -= means[subjects[i].group];
        }
    }
    // Greenhouse-Geisser: trace(E)^2 / (p trace(E^2)), with E the residual products.
    double trace_of_square = 0;
    for (const Vector& a : residuals) {
        stratum.error_ss += dot(a, a);
        for (const Vector& b : residuals) {
            trace_of_square += square(dot(a, b));
        }
    }
    stratum.epsilon =
        square(stratum.error_ss) / (static_cast<double>(contrasts.size()) * trace_of_square);
    return stratum;
}

// (L m)' (L D L')^-1 (L m) with D = diag(1 / n), summed over the columns m of group means. Making
// the rows of L orthonormal under D removes the inverse.
double hypothesis_ss(Matrix hypothesis, const Matrix& group_means, const Vector& group_sizes) {
    const auto weighted_dot = [&](const Vector& a, const Vector& b) {
        double sum = 0;
        for (std::size_t i = 0; i < a.size(); ++i) {
            sum += a[i] * b[i] / group_sizes[i];
        }
        return sum;
    };
    double ss = 0;
    for (auto row = hypothesis.begin(); row != hypothesis.end(); ++row) {
        for (auto earlier = hypothesis.begin(); earlier != row; ++earlier) {
            const double share = weighted_dot(*row, *earlier) / weighted_dot(*earlier, *earlier);
            std::ranges::transform(*row, *earlier, row->begin(),
                                   [&](double a, double b) { return a - share * b; });
        }
        for (const Vector& means : group_means) {
            ss += square(dot(*row, means)) / weighted_dot(*row, *row);
        }
    }
    return ss;
}

AnovaEffect effect_of(const Stratum& stratum, const Matrix& hypothesis, const Vector& group_sizes,
                      double subject_df) {
    const auto p = static_cast<double>(stratum.group_means.size());
    const double ss = hypothesis_ss(hypothesis, stratum.group_means, group_sizes);
    AnovaEffect effect{.df = p * static_cast<double>(hypothesis.size()),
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
    return effect;
}

bool is_within(std::size_t factor, const std::vector<AnovaValue>& observations) {
    std::map<std::size_t, std::string> first_level;
    return std::ranges::any_of(observations, [&](const AnovaValue& observation) {
        const std::string& level = observation.levels[factor];
        return first_level.try_emplace(observation.subject, level).first->second != level;
    });
}

}  // namespace

Anova anova(const Words& factors, const std::vector<AnovaValue>& observations) {
    std::vector<std::size_t> within_factors;
    std::vector<std::size_t> between_factors;
    for (std::size_t factor = 0; factor < factors.size(); ++factor) {
        (is_within(factor, observations) ? within_factors : between_factors).push_back(factor);
    }
    const Layout within(factors, within_factors, observations);
    const Layout between(factors, between_factors, observations);
    Anova result;
    if (std::max(within.size(), between.size()) > max_anova_cells) {
        return result;
    }
    std::map<std::size_t, Subject> by_id;
    double total_ss = 0;
    for (const AnovaValue& observation : observations) {
        Subject& subject = by_id[observation.subject];
        subject.group = between.cell_of(observation);
        subject.values.resize(within.size());
        subject.values[within.cell_of(observation)] = observation.value;
        ++subject.filled;
        total_ss += square(observation.value);
    }
    std::vector<Subject> subjects;
    Vector group_sizes(between.size());
    for (auto& entry : by_id) {
        if (entry.second.filled == within.size()) {
            ++group_sizes[entry.second.group];
            subjects.push_back(std::move(entry.second));
        }
    }
    result.subjects = subjects.size();
    result.incomplete_subjects = by_id.size() - subjects.size();
    if (subjects.size() <= between.size() || std::ranges::count(group_sizes, 0) > 0) {
        return result;
    }
    for (unsigned inner = 0; inner < within.terms(); ++inner) {
        const Stratum stratum = stratum_of(within.contrasts(inner), subjects, group_sizes);
        // Where subjects do not differ, what is left of the error is rounding.
        const bool has_error = stratum.error_ss > 1e-20 * total_ss;
        for (unsigned outer = inner == 0 ? 1 : 0; has_error && outer < between.terms(); ++outer) {
            result.effects.push_back(
                effect_of(stratum, between.contrasts(outer), group_sizes,
                          static_cast<double>(subjects.size() - between.size())));
            Words names;
            between.add_names(outer, names);
            within.add_names(inner, names);
            result.effects.back().name = join(names, " x ");
        }
    }
    return result;
}

}  // namespace looknext

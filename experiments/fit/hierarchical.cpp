#include "experiments/fit/hierarchical.hpp"

#include <algorithm>
#include <utility>

#include <tbb/parallel_for.h>

#include "experiments/fit/posterior.hpp"

namespace looknext {
namespace {

using namespace hierarchy;

/// The length of a step that reaches the minimum of a parabola, from its slope at 0 and its bend:
/// value = -descent length + bend length^2.
double best_length(double descent, double bend) {
    constexpr double shortest = 0.1;
    constexpr double longest = 3;
    return std::isnan(bend) ? shortest
                            : std::clamp(descent / std::max(2 * bend, 1e-300), shortest, longest);
}

bool is_near_one(double length) {
    return length > 0.7 && length < 1.5;
}

/// Moves down the posterior by Newton's steps. Like Levenberg and Marquardt it damps them while
/// they overshoot, and each subject's apart, so that a few do not hold up the rest.
class Descent {
public:
    Descent(const Posterior& posterior, Index subjects, double damping)
        : posterior_(posterior),
          subjects_(subjects),
          damping_(VectorXd::Constant(subjects + 1, damping)) {}

    /// Returns what was gained.
    double advance(Point& point) {
        constexpr double negligible_nat = 1e-3;
        constexpr int most_tries = 8;
        const double origin = posterior_.value(point);
        const Unknowns precision = posterior_.precision();
        for (int tries = 0; tries < most_tries; ++tries) {
            const Approximation near = posterior_.approximate(point, &Slopes::corrected, damping_);
            Point best = posterior_.at(point.x + near.step);
            tbb::parallel_for(Index{0}, subjects_,
                              [&](Index s) { adjust(s, precision.col(s), point, best); });
            const Unknowns move = best.x - point.x;
            const double descent = -near.gradient.cwiseProduct(move).sum();
            const double length = best_length(descent, descent + posterior_.value(best) - origin);
            if (!is_near_one(length)) {
                if (Point other = posterior_.at(point.x + length * move);
                    !(posterior_.value(best) < posterior_.value(other))) {
                    best = std::move(other);
                }
            }
            adapt(damping_[subjects_], length);
            const double gain = origin - posterior_.value(best);
            if (gain > 0) {
                point = std::move(best);
                return gain;
            }
            if (std::abs(descent) < negligible_nat) {
                break;
            }
            damping_ = 5 * damping_.cwiseMax(1);
        }
        return 0;
    }

private:
    static void adapt(double& damping, double length) {
        damping = length > 0.7 ? std::max(1e-4, damping / 5)
                               : std::min(1e4, std::max(damping, 0.3) / length);
    }

    /// Where a subject's likelihood is not what the step expected, that is put down to the part of
    /// the step that is the subject's own, which is then tried at another length.
    void adjust(Index s, const VectorXd& precision, const Point& from, Point& to) {
        constexpr double worth_trying_nat = 0.02;
        const Slopes& slopes = posterior_.slopes(s);
        const VectorXd move = to.values_of(s) - from.values_of(s);
        const VectorXd own = posterior_.own(s).cwiseProduct(move);
        const auto value_of = [&](const VectorXd& offsets, const VectorXd& log_likelihoods) {
            return 0.5 * precision.dot(offsets.cwiseAbs2()) - log_likelihoods.sum();
        };
        const double surprise = from.log_likelihoods[s].sum() +
                                slopes.score_at(from.values_of(s) + move / 2).dot(move) -
                                to.log_likelihoods[s].sum();
        const double descent = own.dot(slopes.score_at(to.values_of(s) - own) -
                                       precision.cwiseProduct(to.x.col(s) - own));
        const double bend =
            0.5 * own.dot(slopes.corrected * own + precision.cwiseProduct(own)) + surprise;
        const double length = own.isZero() ? 1 : best_length(descent, bend);
        const bool matters = !(std::abs(bend) * (length - 1) * (length - 1) < worth_trying_nat);
        adapt(damping_[s], matters ? length : 1);
        if (matters && !is_near_one(length)) {
            const VectorXd offsets = to.x.col(s) + (length - 1) * own;
            VectorXd there = posterior_.log_likelihoods(s, to.x.col(subjects_) + offsets);
            if (!(value_of(to.x.col(s), to.log_likelihoods[s]) < value_of(offsets, there))) {
                to.x.col(s) = offsets;
                to.log_likelihoods[s] = std::move(there);
            }
        }
    }

    const Posterior& posterior_;
    Index subjects_;
    VectorXd damping_;
};

// MacKay's (1992) fixed point: spread^2 = sum u^2 / sum (1 - var(u) / spread^2). A subject whose
// data say nothing of a parameter adds to neither sum. Returns the largest change of a logarithm.
double update_spreads(const HierarchicalProblem& problem, const Unknowns& x,
                      const Unknowns& variance, Posterior& posterior) {
    constexpr double least_spread = 0.02;
    constexpr double least_determined = 0.3;
    double largest_change = 0;
    for (Index j = 0; j < x.rows(); ++j) {
        double& spread = posterior.spread[j];
        double squares = 0;
        double determined = 0;
        for (Index s = 0; s + 1 < x.cols(); ++s) {
            if (problem.pooling[s][j] == Pooling::pooled) {
                squares += x(j, s) * x(j, s);
                determined += 1 - variance(j, s) / (spread * spread);
            }
        }
        if (determined > 1e-6) {
            const double updated =
                std::clamp(std::sqrt(squares / determined), least_spread, wide_prior_sd);
            largest_change =
                std::max(largest_change,
                         determined > least_determined ? std::abs(std::log(updated / spread)) : 0);
            spread = updated;
        } else {
            spread = least_spread;
        }
    }
    return largest_change;
}

Unknowns starting_point(const HierarchicalProblem& problem, const HierarchicalFit* from) {
    const Index subjects = std::ssize(problem.pooling);
    Unknowns x = Unknowns::Zero(std::ssize(problem.start), subjects + 1);
    for (Index j = 0; j < x.rows(); ++j) {
        x(j, subjects) = from != nullptr ? from->mean.values[j] : problem.start[j];
        for (Index s = 0; from != nullptr && s < subjects; ++s) {
            x(j, s) = from->subjects[s].values[j] - x(j, subjects);
        }
    }
    return x;
}

HierarchicalFit summarize(const HierarchicalProblem& problem, const Unknowns& x,
                          const Approximation& near, const Posterior& posterior) {
    const Index subjects = x.cols() - 1;
    HierarchicalFit fit{.spread = std::vector<double>(problem.start.size()),
                        .subjects = std::vector<Estimates>(subjects)};
    for (Index j = 0; j < x.rows(); ++j) {
        fit.mean.values.push_back(x(j, subjects));
        fit.mean.standard_errors.push_back(std::sqrt(near.variance(j, subjects)));
        for (Index s = 0; s < subjects; ++s) {
            fit.subjects[s].values.push_back(x(j, subjects) + x(j, s));
            fit.subjects[s].standard_errors.push_back(std::sqrt(near.value_variance(j, s)));
            fit.spread[j] =
                problem.pooling[s][j] == Pooling::pooled ? posterior.spread[j] : fit.spread[j];
        }
    }
    return fit;
}

}  // namespace

HierarchicalFit fit_hierarchical(const HierarchicalProblem& problem, const HierarchicalFit* from,
                                 const std::function<void()>& on_round) {
    // A gain this small leaves the unknowns within a small part of their standard errors.
    const double settled_nat =
        0.5 + 0.0005 * static_cast<double>(problem.start.size() * problem.pooling.size());
    constexpr double settled_spread = 0.1;
    constexpr int thorough_every = 8;
    Posterior posterior(problem);
    if (from != nullptr) {
        posterior.spread = from->spread;
        posterior.matters = from->matters;
    }
    Point point = posterior.at(starting_point(problem, from));
    Descent descent(posterior, std::ssize(problem.pooling), from != nullptr ? 1 : 10);
    bool converged = false;
    for (int round = 0; round < max_fit_rounds && !converged; ++round) {
        posterior.measure_slopes(point, (round + 1) % thorough_every == 0);
        const double gain = descent.advance(point);
        // The first round's curvature is that of the starting values, which says little.
        const double spread_change =
            from != nullptr ? 0
            : round == 0
                ? 1
                : update_spreads(problem, point.x,
                                 posterior.approximate(point, &Slopes::outer_product).variance,
                                 posterior);
        converged = gain < settled_nat && spread_change < settled_spread;
        if (on_round) {
            on_round();
        }
    }
    HierarchicalFit fit = summarize(
        problem, point.x, posterior.approximate(point, &Slopes::outer_product), posterior);
    fit.converged = converged;
    fit.matters = posterior.matters;
    return fit;
}

}  // namespace looknext

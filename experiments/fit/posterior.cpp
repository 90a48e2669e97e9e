#include "experiments/fit/posterior.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <Eigen/Cholesky>

namespace looknext::hierarchy {
namespace {

// The update of Broyden, Fletcher, Goldfarb and Shanno, with Powell's (1978) damping, which keeps
// the curvature positive. It borrows a little of the prior's, as the data may give none.
void correct(MatrixXd& curvature, const VectorXd& move, const VectorXd& fall) {
    constexpr double least_share = 0.2;
    constexpr double borrowed = 0.001;
    const VectorXd expected = curvature * move + borrowed * move;
    if (const double before = move.dot(expected); before > 1e-12) {
        VectorXd found = fall + borrowed * move;
        if (const double after = move.dot(found); after < least_share * before) {
            found = expected + (1 - least_share) * before / (before - after) * (found - expected);
        }
        curvature +=
            found * found.transpose() / move.dot(found) - expected * expected.transpose() / before;
    }
}

}  // namespace

Posterior::Posterior(const HierarchicalProblem& problem)
    : spread(problem.start.size(), 0.3),
      matters(problem.pooling.size(), std::vector<char>(problem.start.size(), 1)),
      problem_(problem),
      parameters_(std::ssize(problem.start)),
      subjects_(std::ssize(problem.pooling)),
      slopes_(subjects_) {}

VectorXd Posterior::log_likelihoods(Index subject, const VectorXd& values) const {
    const std::vector<double> all =
        problem_.log_likelihoods(subject, {values.data(), problem_.start.size()});
    return VectorXd::Map(all.data(), std::ssize(all));
}

Point Posterior::at(Unknowns x) const {
    Point point{std::move(x), std::vector<VectorXd>(subjects_)};
    tbb::parallel_for(Index{0}, subjects_, [&](Index s) {
        point.log_likelihoods[s] = log_likelihoods(s, point.values_of(s));
    });
    return point;
}

double Posterior::value(const Point& point) const {
    double sum = 0.5 * precision().cwiseProduct(from_prior(point.x).cwiseAbs2()).sum();
    for (const VectorXd& observations : point.log_likelihoods) {
        sum -= observations.sum();
    }
    return sum;
}

Unknowns Posterior::from_prior(Unknowns x) const {
    x.col(subjects_) -= VectorXd::Map(problem_.start.data(), parameters_);
    return x;
}

Unknowns Posterior::precision() const {
    return Unknowns::NullaryExpr(parameters_, subjects_ + 1, [&](Index j, Index s) {
        const double sd =
            s < subjects_ && problem_.pooling[s][j] == Pooling::pooled ? spread[j] : wide_prior_sd;
        return 1 / (sd * sd);
    });
}

VectorXd Posterior::own(Index subject) const {
    VectorXd flags(parameters_);
    std::ranges::transform(problem_.pooling[subject], flags.data(), [](Pooling pooling) {
        return pooling == Pooling::idle || pooling == Pooling::shared ? 0 : 1;
    });
    return flags;
}

void Posterior::measure_slopes(const Point& point, bool thorough) {
    // Twice the change of the log-likelihood's quadratic part, within which that can be trusted.
    constexpr double hardly = 0.2;
    tbb::parallel_for(Index{0}, subjects_, [&](Index s) {
        const Slopes& known = slopes_[s];
        if (known.values.size() > 0) {
            const VectorXd move = point.values_of(s) - known.values;
            if (move.dot(known.corrected * move) + move.squaredNorm() < hardly) {
                return;
            }
        }
        measure(point, s, thorough);
    });
}

// Scores are forward differences.
void Posterior::measure(const Point& point, Index subject, bool thorough) {
    constexpr double step = 1e-6;
    constexpr std::size_t remembered_moves = 5;
    const VectorXd values = point.values_of(subject);
    const VectorXd& base = point.log_likelihoods[subject];
    MatrixXd scores = MatrixXd::Zero(base.size(), parameters_);
    tbb::parallel_for(Index{0}, parameters_, [&](Index j) {
        if (problem_.pooling[subject][j] != Pooling::idle &&
            (thorough || matters[subject][j] != 0)) {
            scores.col(j) =
                (log_likelihoods(subject, values + step * VectorXd::Unit(parameters_, j)) - base) /
                step;
            // A score this large is a jump of the likelihood, and says nothing of its slope.
            constexpr double steepest = 1e3;
            scores.col(j) = (scores.col(j).array().abs() < steepest).select(scores.col(j), 0);
            matters[subject][j] = static_cast<char>(scores.col(j).squaredNorm() > 1e-6);
        }
    });
    Slopes& slopes = slopes_[subject];
    const VectorXd score = scores.colwise().sum().transpose();
    if (slopes.values.size() > 0) {
        slopes.moves.emplace_back(values - slopes.values, slopes.score - score);
    }
    if (slopes.moves.size() > remembered_moves) {
        slopes.moves.pop_front();
    }
    slopes.values = values;
    slopes.score = score;
    slopes.corrected = slopes.outer_product = scores.transpose().lazyProduct(scores);
    for (const auto& [move, fall] : slopes.moves) {
        correct(slopes.corrected, move, fall);
    }
}

// Subjects meet only through the means, so the curvature is a block arrow, and its Schur complement
// solves it in time that is linear in the subjects.
Approximation Posterior::approximate(const Point& point, MatrixXd Slopes::* curvature,
                                     const VectorXd& damping) const {
    struct Part {
        /// Of the subject's offsets, given the means.
        MatrixXd covariance;
        /// How far those offsets give way when the means move.
        MatrixXd coupling;
    };
    Unknowns diagonal = precision();
    Approximation result{point.x, diagonal.cwiseProduct(from_prior(point.x)), point.x,
                         MatrixXd(parameters_, subjects_)};
    if (damping.size() > 0) {
        diagonal.rowwise() += damping.transpose();
        diagonal.col(subjects_).array() += static_cast<double>(subjects_ - 1) * damping[subjects_];
    }
    std::vector<Part> parts;
    MatrixXd complement = diagonal.col(subjects_).asDiagonal();
    VectorXd slope = result.gradient.col(subjects_);
    for (Index s = 0; s < subjects_; ++s) {
        const MatrixXd& information = slopes_[s].*curvature;
        const VectorXd score = slopes_[s].score_at(point.values_of(s));
        // A shared parameter has no offset: its row and column of the covariance are zero.
        const VectorXd offsets = own(s);
        MatrixXd within = offsets.asDiagonal() * information * offsets.asDiagonal();
        within.diagonal() += diagonal.col(s);
        Part& part = parts.emplace_back(within.llt().solve(MatrixXd(offsets.asDiagonal())));
        part.coupling = part.covariance.lazyProduct(information);
        result.gradient.col(s) -= score;
        result.gradient.col(subjects_) -= score;
        complement += information - information.lazyProduct(part.coupling);
        slope -= score + part.coupling.transpose() * result.gradient.col(s);
    }
    const MatrixXd covariance =
        complement.llt().solve(MatrixXd::Identity(parameters_, parameters_));
    result.step.col(subjects_) = -covariance * slope;
    result.variance.col(subjects_) = covariance.diagonal();
    for (Index s = 0; s < subjects_; ++s) {
        const Part& part = parts[s];
        const auto variance_through = [&](const MatrixXd& map) -> VectorXd {
            return part.covariance.diagonal() +
                   map.lazyProduct(covariance).cwiseProduct(map).rowwise().sum();
        };
        result.step.col(s) =
            -part.covariance * result.gradient.col(s) - part.coupling * result.step.col(subjects_);
        if (damping.size() == 0) {
            result.variance.col(s) = variance_through(part.coupling);
            result.value_variance.col(s) =
                variance_through(MatrixXd::Identity(parameters_, parameters_) - part.coupling);
        }
    }
    return result;
}

}  // namespace looknext::hierarchy

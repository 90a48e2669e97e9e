#pragma once

#include <deque>

#include <Eigen/Core>

#include "experiments/fit/hierarchical.hpp"

/// The negative log-posterior of a HierarchicalProblem, and its quadratic approximation.
namespace looknext::hierarchy {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

inline constexpr double wide_prior_sd = 3;

/// The unknowns are a matrix with a row for each parameter. Its last column is the means, and each
/// of the others a subject's offsets.
using Unknowns = MatrixXd;

/// The unknowns, with the log-likelihood of each observation of each subject there.
struct Point {
    Unknowns x;
    std::vector<VectorXd> log_likelihoods;

    VectorXd values_of(Index subject) const { return x.col(x.cols() - 1) + x.col(subject); }
};

/// Of one subject's log-likelihood, where it was last measured.
struct Slopes {
    VectorXd values;
    VectorXd score;
    /// The curvature as the outer product of the observations' scores (Berndt, Hall, Hall & Hausman
    /// 1974). It is right only where the model is, and only for many observations.
    MatrixXd outer_product;
    /// That, corrected by how the score changed over the last moves.
    MatrixXd corrected;
    /// Each of those moves, and by how much it lowered the score.
    std::deque<std::pair<VectorXd, VectorXd>> moves;

    VectorXd score_at(const VectorXd& near) const { return score - corrected * (near - values); }
};

struct Approximation {
    /// To its minimum.
    Unknowns step;
    Unknowns gradient;
    Unknowns variance;
    /// Of each subject's values, the mean plus the offset.
    MatrixXd value_variance;
};

class Posterior {
public:
    explicit Posterior(const HierarchicalProblem& problem);

    std::vector<double> spread;
    /// As in HierarchicalFit.
    std::vector<std::vector<char>> matters;

    VectorXd log_likelihoods(Index subject, const VectorXd& values) const;
    Point at(Unknowns x) const;
    double value(const Point& point) const;
    /// Of the priors.
    Unknowns precision() const;
    /// 1 for each parameter in which a subject has an offset, and else 0.
    VectorXd own(Index subject) const;

    /// It leaves out the subjects that have hardly moved and, unless `thorough`, the parameters
    /// that moved none of a subject's observations before.
    void measure_slopes(const Point& point, bool thorough);
    const Slopes& slopes(Index subject) const { return slopes_[subject]; }

    /// With one of the two curvatures. `damping` is added to its diagonal: a value for each
    /// subject, and a last for the means, which counts once for each subject. The variances come
    /// only without it.
    Approximation approximate(const Point& point, MatrixXd Slopes::* curvature,
                              const VectorXd& damping = {}) const;

private:
    Unknowns from_prior(Unknowns x) const;
    void measure(const Point& point, Index subject, bool thorough);

    const HierarchicalProblem& problem_;
    Index parameters_;
    Index subjects_;
    std::vector<Slopes> slopes_;
};

}  // namespace looknext::hierarchy

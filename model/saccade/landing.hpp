#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "core/units.hpp"

namespace looknext {

/// A covariance matrix in square degrees.
struct Covariance {
    double xx = 0;
    double xy = 0;
    double yy = 0;

    /// Standard deviations along and across the unit vector `axis`.
    static Covariance along(PointDeg axis, double along_deg, double across_deg);
    friend Covariance operator+(Covariance a, Covariance b) {
        return {a.xx + b.xx, a.xy + b.xy, a.yy + b.yy};
    }
};

/// One place the eye may go to: a Gaussian.
struct Landing {
    double weight = 0;  ///< on any scale
    PointDeg mean;
    Covariance scatter;
    Ellipse aim;  ///< the object that the saccade is meant for
};

/// A landing position as it was recorded. Some data sets store only one coordinate.
struct ObservedLanding {
    std::optional<double> x_deg;
    std::optional<double> y_deg;
};

/// Where a saccade lands, as a saliency model gives it: a weight for each pixel of a frame. Within
/// a pixel all places are alike.
class LandingMap {
public:
    /// Rows from the top. No weight is negative, and some are positive.
    LandingMap(int width_px, double pixels_per_degree, std::vector<float> weights);

    int width_px() const { return width_px_; }
    int height_px() const { return static_cast<int>(row_sums_.size()); }
    double pixels_per_degree() const { return pixels_per_degree_; }
    /// The chance of a landing on this pixel.
    double share(int column, int row) const { return row_of(row)[column] / total_; }

    PointDeg sample(RandomStream& random) const;
    /// Per square degree, or per degree with a missing coordinate integrated out, after a normal
    /// error with this SD has been added to each coordinate.
    double density(const ObservedLanding& observed, double error_deg) const;
    /// The chance of a landing that is nearer to the first of these places than to any other.
    double share_nearest(std::span<const PointDeg> places) const;

private:
    std::span<const float> row_of(int row) const;
    PointDeg to_deg(double x_px, double y_px) const;

    int width_px_;
    double pixels_per_degree_;
    std::vector<float> weights_;
    std::vector<double> row_sums_;
    double total_ = 0;
};

/// Where a saccade lands: Gaussians in proportion to their weights, a uniform part, and a map.
struct LandingMixture {
    std::vector<Landing> landings;
    /// The weight of a landing anywhere within plus or minus `half_extent`.
    double uniform_weight = 0;
    PointDeg half_extent;
    /// If there is one, it has the weight 1.
    std::shared_ptr<const LandingMap> map;

    /// Zero when there is nowhere to go.
    double total_weight() const;

    struct Draw {
        PointDeg position;
        Ellipse aim;
    };
    /// The probabilistic winner (Sec. 9.5) and its Gaussian landing (Sec. 9.6).
    Draw sample(RandomStream& random) const;
    /// Per square degree, or per degree with a missing coordinate integrated out. A tracker
    /// adds a normal error with this SD to each coordinate.
    double density(const ObservedLanding& observed, double error_deg = 0) const;
    /// What a recorded saccade was most probably meant for.
    Ellipse likeliest_aim(PointDeg position) const;
};

/// The aim of a fixation that no object drew: a circle of 1 degree (the thesis's starting
/// inhibition).
constexpr Ellipse aim_at_point(PointDeg point) {
    return {point, 1, 1, 0};
}

}  // namespace looknext

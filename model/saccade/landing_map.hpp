#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "core/units.hpp"

namespace looknext {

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

}  // namespace looknext

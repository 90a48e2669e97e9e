#include "core/screen.hpp"

#include <algorithm>

namespace looknext {

Screen::Screen(int width_px, int height_px, double pixels_per_degree, Color background)
    : width_px_(width_px),
      height_px_(height_px),
      pixels_per_degree_(pixels_per_degree),
      background_(background) {}

Screen::Screen(int width_px, int height_px, Physical physical, Color background)
    : Screen(width_px, height_px, radians(physical.distance_cm * width_px / physical.width_cm),
             background) {
    physical_ = physical;
}

// On a flat screen, radius = distance * tan(eccentricity), which is the central scale times
// tan(e) / e. The direction is the same in both frames.
PointPx Screen::to_px(PointDeg point) const {
    double scale = pixels_per_degree_;
    if (physical_ && point != PointDeg{}) {
        constexpr double horizon_deg = 89.9;
        const double eccentricity_rad = radians(std::min(length_deg(point), horizon_deg));
        scale *= std::tan(eccentricity_rad) / eccentricity_rad;
    }
    return {width_px_ / 2.0 + scale * point.x, height_px_ / 2.0 - scale * point.y};
}

PointDeg Screen::to_deg(PointPx point) const {
    const PointDeg linear{(point.x - width_px_ / 2.0) / pixels_per_degree_,
                          (height_px_ / 2.0 - point.y) / pixels_per_degree_};
    if (!physical_ || linear == PointDeg{}) {
        return linear;
    }
    const double tangent = radians(length_deg(linear));
    return std::atan(tangent) / tangent * linear;
}

bool Screen::contains(PointDeg point) const {
    constexpr double rounding_px = 1e-6;
    const PointPx at = to_px(point);
    return at.x >= -rounding_px && at.y >= -rounding_px && at.x <= width_px_ + rounding_px &&
           at.y <= height_px_ + rounding_px;
}

PointDeg Screen::half_extent() const {
    return {to_deg({static_cast<double>(width_px_), height_px_ / 2.0}).x,
            to_deg({width_px_ / 2.0, 0}).y};
}

Screen Screen::scaled(double scale) const {
    const int width = std::max(1, static_cast<int>(std::lround(scale * width_px_)));
    const int height = std::max(1, static_cast<int>(std::lround(scale * height_px_)));
    return physical_ ? Screen(width, height, *physical_, background_)
                     : Screen(width, height, scale * pixels_per_degree_, background_);
}

Screen Screen::with_background(Color background) const {
    Screen screen = *this;
    screen.background_ = background;
    return screen;
}

}  // namespace looknext

#pragma once

#include <optional>

#include "core/color.hpp"
#include "core/units.hpp"

namespace looknext {

/// The longest side of a screen or a picture, and the most pixels in one.
inline constexpr int max_side_px = 16384;
inline constexpr long max_pixels = 64L << 20;

/// The viewing geometry: the only bridge between screen pixels and visual degrees.
class Screen {
public:
    struct Physical {
        double width_cm = 0;
        double distance_cm = 0;
        friend bool operator==(const Physical&, const Physical&) = default;
    };

    Screen() = default;
    /// A linear scale, like PsychoPy's `deg`.
    Screen(int width_px, int height_px, double pixels_per_degree, Color background = {});
    /// A flat screen: eccentricity = atan(radius / distance).
    Screen(int width_px, int height_px, Physical physical, Color background = {});

    int width_px() const { return width_px_; }
    int height_px() const { return height_px_; }
    Color background() const { return background_; }
    const std::optional<Physical>& physical() const { return physical_; }
    /// The scale at the centre, which on a flat screen is the coarsest.
    double pixels_per_degree() const { return pixels_per_degree_; }

    PointPx to_px(PointDeg point) const;
    PointDeg to_deg(PointPx point) const;
    bool contains(PointDeg point) const;
    /// From the centre to the middle of the right edge (x) and of the top edge (y).
    PointDeg half_extent() const;
    /// The same screen with `scale` times as many pixels on each side, and at least one.
    Screen scaled(double scale) const;
    Screen with_background(Color background) const;

    friend bool operator==(const Screen&, const Screen&) = default;

private:
    int width_px_ = 1024;
    int height_px_ = 768;
    double pixels_per_degree_ = 32;
    std::optional<Physical> physical_;
    Color background_;
};

}  // namespace looknext

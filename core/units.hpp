#pragma once

#include <cmath>
#include <limits>
#include <numbers>

namespace looknext {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr double radians(double angle_deg) {
    return angle_deg * (pi / 180);
}
constexpr double degrees(double angle_rad) {
    return angle_rad * (180 / pi);
}
constexpr double square(double x) {
    return x * x;
}
/// The same direction within [-180, 180].
inline double wrap_deg(double angle_deg) {
    return std::remainder(angle_deg, 360.0);
}

/// Degrees of visual angle from the screen centre, y up; also the step between two such points.
struct PointDeg {
    double x = 0;
    double y = 0;

    friend bool operator==(const PointDeg&, const PointDeg&) = default;
    friend constexpr PointDeg operator+(PointDeg a, PointDeg b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr PointDeg operator-(PointDeg a, PointDeg b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr PointDeg operator*(double k, PointDeg a) { return {k * a.x, k * a.y}; }
};

/// Pixels from the top left corner, y down. Pixel (i, j) has its centre at (i + 0.5, j + 0.5).
struct PointPx {
    double x = 0;
    double y = 0;
};

constexpr double dot(PointDeg a, PointDeg b) {
    return a.x * b.x + a.y * b.y;
}
inline double length_deg(PointDeg a) {
    return std::sqrt(dot(a, a));
}
inline double distance_deg(PointDeg a, PointDeg b) {
    return length_deg(a - b);
}
/// Polar angle, anticlockwise from the right, within [-180, 180].
inline double direction_deg(PointDeg a) {
    return degrees(std::atan2(a.y, a.x));
}
inline PointDeg polar(double eccentricity_deg, double angle_deg) {
    return {eccentricity_deg * std::cos(radians(angle_deg)),
            eccentricity_deg * std::sin(radians(angle_deg))};
}
/// `a` turned anticlockwise about the origin.
inline PointDeg rotated(PointDeg a, double angle_deg) {
    const PointDeg unit = polar(1, angle_deg);
    return {unit.x * a.x - unit.y * a.y, unit.y * a.x + unit.x * a.y};
}

struct Ellipse {
    PointDeg center;
    double major_deg = 0;        ///< semi-axis
    double minor_deg = 0;        ///< semi-axis
    double orientation_deg = 0;  ///< of the major axis, anticlockwise from the right
};

}  // namespace looknext

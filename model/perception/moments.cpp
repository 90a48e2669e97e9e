#include "model/perception/moments.hpp"

#include <algorithm>

namespace looknext::perception {

Ellipse ellipse_of(PointDeg center, const Inertia& inertia, double least_deg2) {
    const double mean = (inertia.xx + inertia.yy) / 2;
    const PointDeg doubled{(inertia.xx - inertia.yy) / 2, inertia.xy};
    const double spread = length_deg(doubled);
    return {center, 2 * std::sqrt(std::max(mean + spread, least_deg2)),
            2 * std::sqrt(std::max(mean - spread, least_deg2)), direction_deg(doubled) / 2};
}

Inertia inertia_of(const Ellipse& ellipse) {
    const double major = square(ellipse.major_deg / 2);
    const double minor = square(ellipse.minor_deg / 2);
    const PointDeg doubled = polar((major - minor) / 2, 2 * ellipse.orientation_deg);
    return {(major + minor) / 2 + doubled.x, doubled.y, (major + minor) / 2 - doubled.x};
}

}  // namespace looknext::perception

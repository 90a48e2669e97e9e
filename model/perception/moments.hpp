#pragma once

#include "core/units.hpp"

namespace looknext::perception {

/// The matrix of Eq. 6.8, in square degrees.
struct Inertia {
    double xx = 0;
    double xy = 0;
    double yy = 0;
};

/// The ellipse with that inertia. Its eigenvalues are at least `least_deg2`.
Ellipse ellipse_of(PointDeg center, const Inertia& inertia, double least_deg2);
Inertia inertia_of(const Ellipse& ellipse);

}  // namespace looknext::perception

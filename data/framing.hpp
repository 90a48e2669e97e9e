#pragma once

#include <span>

#include "data/trial.hpp"

/// Cropping a screen to its middle, so that small items can be seen.
namespace looknext {

/// How far from the centre, on each axis, a scene's items and the fixations on its screen reach. A
/// picture under the items takes the whole screen.
PointDeg reach_of(const Scene& scene, std::span<const Fixation> fixations);

/// The middle of a screen at the same scale: as far as `half_extent` from the centre, or as the
/// screen goes.
Screen cropped(const Screen& screen, PointDeg half_extent);

/// A half extent that holds this reach with a margin, from square to twice as wide as high.
PointDeg framing_of(PointDeg reach);

}  // namespace looknext

#pragma once

#include <vector>

#include "core/image.hpp"
#include "core/random.hpp"
#include "model/perception/proto_object.hpp"

/// Frames for the tests and the benchmark of perception, and the measure of agreement.
namespace looknext::reference {

/// Overlapping shaded and grained discs of all sizes: the "dead leaves" model, which has the
/// statistics of photographs. It is 32 degrees wide.
Image dead_leaves(int width_px, int height_px, bool gray, RandomStream& random);

/// Anywhere on the frame.
PointDeg random_gaze(const Image& frame, RandomStream& random);

struct Agreement {
    int expected = 0;
    int found = 0;
    /// With the same samples, the centroid within 0.001 degrees, and each colour and size within
    /// 0.1%.
    int identical = 0;
    /// The greatest difference in any other measure of those.
    double worst_feature = 0;
    /// Pairs that touch in only one of the two, where both have equally many proto-objects.
    int other_touching = 0;

    void add(const Segmentation& plain, const Segmentation& fast);
    double share() const;
};

}  // namespace looknext::reference

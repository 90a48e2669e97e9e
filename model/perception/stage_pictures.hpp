#pragma once

#include <functional>
#include <vector>

#include "model/perception/proto_object.hpp"
#include "model/perception/rings.hpp"
#include "model/stage_picture.hpp"

namespace looknext::perception {

struct SeenSample {
    Pixel color = 0;
    int object = -1;  ///< the proto-object that it belongs to, if any
};

/// "retina", where each pixel has the colour of the nearest sample, and "regions", where it has the
/// mean colour of that sample's proto-object, or else a grey hatching.
std::vector<StagePicture> stage_pictures(
    const Image& frame, PointDeg gaze, const Rings& rings, int objects,
    const std::function<SeenSample(int ring, int index)>& sample_at);

}  // namespace looknext::perception

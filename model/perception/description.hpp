#pragma once

#include <vector>

#include "model/perception/kernels/kernels.hpp"
#include "model/perception/proto_object.hpp"

namespace looknext::perception {

/// Chapter 6: from samples to a proto-object.
class Describer {
public:
    /// Members with patches are a figure, and get a figure's measures too.
    ProtoObject describe(Members members, PointDeg gaze);

private:
    std::vector<Lanes<float>> weights_;
};

}  // namespace looknext::perception

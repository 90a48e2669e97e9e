#pragma once

#include <string>

#include "core/image.hpp"

namespace looknext {

/// One stage of perception, drawn over the extent of the frame that it was computed from.
struct StagePicture {
    std::string name;
    Image image;
};

}  // namespace looknext

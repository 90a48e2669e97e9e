#pragma once

#include <opencv2/core/mat.hpp>

#include "sim/viewer/frame/drawing.hpp"

namespace looknext::viewer {

/// OpenCV's view of a bitmap's own pixels.
inline cv::Mat4b as_mat(const Bitmap& bitmap) {
    return {bitmap.size.height, bitmap.size.width,
            reinterpret_cast<cv::Vec4b*>(const_cast<std::uint8_t*>(bitmap.rgba.data()))};
}

/// Gives a bitmap a size, and returns that view.
inline cv::Mat4b resized(Bitmap& bitmap, SizePx size) {
    bitmap.size = size;
    bitmap.rgba.resize(4UL * size.width * size.height);
    return as_mat(bitmap);
}

}  // namespace looknext::viewer

#pragma once

#include "sim/viewer/frame/drawing.hpp"

namespace looknext::viewer {

/// Paints with OpenCV, which needs no display. The memory of `out` is reused.
void paint(const Drawing& drawing, Bitmap& out);

}  // namespace looknext::viewer

#pragma once

#include <string_view>

#include "sim/viewer/frame/drawing.hpp"

namespace looknext::viewer {

struct TextStyle {
    int size_px = 16;
    Color color{255, 255, 255};
    /// Where the anchor lies across the text: 0 at its left end, 1 at its right.
    double align = 0;
    /// Longer text is cut, and ends in an ellipsis.
    int max_width_px = 4096;
};

/// One line of UTF-8 in DejaVu Sans, centred vertically on the anchor. A dark edge keeps it
/// legible on any picture. Both painters get these same pixels.
Stamp lettering(std::string_view text, PointPx anchor, const TextStyle& style);

}  // namespace looknext::viewer

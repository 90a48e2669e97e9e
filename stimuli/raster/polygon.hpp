#pragma once

#include <span>
#include <vector>

#include "core/image.hpp"

namespace looknext::raster {

using ContourPx = std::vector<PointPx>;

/// Paints the region within closed contours, each pixel by the exact share of it that is covered.
/// A hole runs the other way round than the contour about it. Only the tiles that an edge crosses
/// are worked pixel by pixel.
void fill_polygon(Image& image, std::span<const ContourPx> contours, Color color);

}  // namespace looknext::raster

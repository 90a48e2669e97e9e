#pragma once

#include <string>
#include <string_view>

namespace looknext {

/// One page of this size that an SVG document fills, with its text as text in embedded fonts. It
/// holds no date, so equal documents give equal bytes.
std::string pdf_of(std::string_view svg, double width_mm, double height_mm);

}  // namespace looknext

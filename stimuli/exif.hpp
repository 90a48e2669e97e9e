#pragma once

#include <optional>
#include <string_view>

namespace looknext {

/// The EXIF orientation (1 to 8) in the bytes of a PNG or WebP file, whose decoders pass it over.
std::optional<int> exif_orientation(std::string_view file);

}  // namespace looknext

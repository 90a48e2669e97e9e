#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/trial.hpp"

namespace looknext {

/// An SVG document of the display when most of it is on show, with a scale bar and scanpaths, whose
/// fixations are numbered from 0 and sized by their duration. Without a scene the screen is blank.
/// A picture that cannot be read is an InputError.
std::string display_svg(const Scene& scene, std::span<const std::vector<Fixation>> scanpaths = {},
                        std::string_view stamp = {});

}  // namespace looknext

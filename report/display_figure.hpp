#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/run_info.hpp"
#include "data/trial.hpp"
#include "report/page.hpp"

namespace looknext {

/// The overview of a display, cropped to what it shows, with a scale bar and scanpaths, whose
/// fixations are numbered from 0 and sized by their duration. If a picture has changed or gone
/// since `info` was made, the screen is blank and the caption says so.
void add_display_figure(Page& page, std::string_view name, const RunInfo& info, const Scene& scene,
                        std::span<const std::vector<Fixation>> scanpaths, std::string_view stamp,
                        std::vector<std::string> caption);

}  // namespace looknext

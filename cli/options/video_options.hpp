#pragma once

#include "cli/options/arguments.hpp"
#include "sim/viewer/video.hpp"

namespace looknext::cli {

// What the window and videos share.

/// With the observer of its model's views, as --set changes it.
std::shared_ptr<viewer::Recording> recording_from(const TrialSource& trials,
                                                  const Arguments& arguments,
                                                  const Monitor& monitor);
std::vector<viewer::View> views_from(const Arguments& arguments);
std::optional<viewer::SizePx> size_from(const Arguments& arguments);
double slow_from(const Arguments& arguments);

/// Writes the film, the frames, the still or the heat map. `beside` is what --beside names.
viewer::VideoSummary write_as_asked(const TrialSource& trials,
                                    const std::optional<TrialSource>& beside,
                                    const Arguments& arguments, const Monitor& monitor);

}  // namespace looknext::cli

#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "sim/viewer/frame/drawing.hpp"
#include "sim/viewer/recording.hpp"
#include "sim/viewer/views.hpp"

/// What `view` and `video` share.
namespace looknext::cli {

/// A command's own options, followed by --view, --size, --slow and --set.
std::vector<Option> with_viewer_options(std::vector<Option> options);

/// A results folder whose model views use its own observer, changed by --set.
std::shared_ptr<viewer::Recording> recording_from(const std::filesystem::path& folder,
                                                  const Arguments& arguments);
std::vector<viewer::View> views_from(const Arguments& arguments);
std::optional<viewer::SizePx> size_from(const Arguments& arguments);
double slow_from(const Arguments& arguments);

}  // namespace looknext::cli

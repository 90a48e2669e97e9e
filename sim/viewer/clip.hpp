#pragma once

#include <filesystem>

namespace looknext {

/// Writes clip.mp4 into a results folder: a few seconds of its first trials, for the report.
/// If that fails, as on a machine without ffmpeg, it warns: the results are whole without it.
void write_report_clip(const std::filesystem::path& folder);

}  // namespace looknext

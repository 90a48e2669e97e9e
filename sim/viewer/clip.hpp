#pragma once

#include <filesystem>

namespace looknext {

/// Writes clip.mp4 into a results folder: a few seconds of its first trials, for the report.
void write_report_clip(const std::filesystem::path& folder);

}  // namespace looknext

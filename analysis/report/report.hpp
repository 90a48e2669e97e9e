#pragma once

#include <filesystem>
#include <string>

namespace looknext {

/// Reads a results folder and writes its summary.csv, figures/*.svg and report.html. If the folder
/// holds clip.mp4, the report embeds it. Returns a short table of the main measures, for the
/// terminal.
std::string write_report(const std::filesystem::path& folder);

}  // namespace looknext

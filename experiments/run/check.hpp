#pragma once

#include <filesystem>
#include <string>

#include "experiments/run/laboratory.hpp"

namespace looknext {

/// Validates an experiment and draws a display of each condition as a PNG file, into `folder` or
/// else a fresh numbered one under results/. Returns what it found, for the terminal.
std::string check_experiment(const RunRequest& request, const std::filesystem::path& folder,
                             bool force);

}  // namespace looknext

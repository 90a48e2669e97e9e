#pragma once

#include <filesystem>
#include <functional>

#include "analysis/results/run_info.hpp"
#include "analysis/trial.hpp"

namespace looknext {

/// A folder that is not a finished results folder of a known format is an InputError.
RunInfo read_run_info(const std::filesystem::path& folder);

/// Streams the trials in the order of the tables, with their scenes.
void for_each_trial(const std::filesystem::path& folder, const std::function<void(Trial&&)>& visit);

}  // namespace looknext

#pragma once

#include <vector>

#include "cli/command.hpp"
#include "cli/options/experiment_requests.hpp"

namespace looknext::cli {

/// `more`, after the options that change an experiment file.
std::vector<Option> setting_options(std::vector<Option> more);

/// `more`, after the options of every command that works through an experiment's trials.
std::vector<Option> experiment_options(std::vector<Option> more);
/// The first operand and those options.
RunRequest run_request(const Arguments& arguments);

}  // namespace looknext::cli

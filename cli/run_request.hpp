#pragma once

#include <vector>

#include "cli/command.hpp"
#include "experiments/run/laboratory.hpp"

namespace looknext::cli {

/// `more`, after the options of every command that takes an experiment.
std::vector<Option> experiment_options(std::vector<Option> more);

/// The first operand and those options.
RunRequest run_request(const Arguments& arguments);

}  // namespace looknext::cli

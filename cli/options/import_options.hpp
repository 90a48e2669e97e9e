#pragma once

#include "cli/options/arguments.hpp"
#include "experiments/experiment.hpp"
#include "io/import/import.hpp"

namespace looknext::cli {

std::vector<Option> import_options();

/// Imports the operands. `experiment` is the one that --study or --experiment names, if either
/// does.
Imported import_operands(const Arguments& arguments, const Experiment& experiment,
                         const Monitor& monitor);

}  // namespace looknext::cli

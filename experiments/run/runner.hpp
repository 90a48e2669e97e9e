#pragma once

#include <filesystem>
#include <string>

#include "experiments/run/laboratory.hpp"

namespace looknext {

struct RunOutput {
    /// Empty for a fresh numbered folder under results/.
    std::filesystem::path folder;
    bool force = false;
    /// "SUBJECT:TRIAL" runs that trial alone.
    std::string only;
    /// Shows trials in the gaze window as they finish. That cannot change the results.
    bool window = false;
};

struct RunResult {
    std::filesystem::path folder;
    /// The main measures and the notes, for the terminal.
    std::string table;
};

/// Runs an experiment into a results folder, with its summary and report. Bad input is refused
/// before anything is written.
RunResult run_experiment(const RunRequest& request, const RunOutput& output);

}  // namespace looknext

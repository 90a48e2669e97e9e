#pragma once

#include <filesystem>
#include <string>

#include "experiments/batch/run_folder.hpp"
#include "experiments/run/laboratory.hpp"

namespace looknext {

struct RunOutput {
    /// Empty for a fresh numbered folder under results/, or with `resume` the latest unfinished
    /// one.
    std::filesystem::path folder;
    bool force = false;
    /// "SUBJECT:TRIAL" runs that trial alone.
    std::string only;
    /// Shows trials in the gaze window as they finish. That cannot change the results.
    bool window = false;
    bool resume = false;
    /// Runs this part alone, without a report, for merge_shards().
    std::optional<Shard> shard;
    /// The checkpoint file of a run that this one must match, if any.
    std::filesystem::path expected;
};

struct RunResult {
    std::filesystem::path folder;
    /// The main measures and the notes, for the terminal.
    std::string table;
};

/// An experiment and its companions (other observers on the same displays), all checked.
class PreparedRun {
public:
    explicit PreparedRun(const RunRequest& request, bool with_companions = true);

    const Laboratory& lab() const { return lab_; }
    const std::vector<std::unique_ptr<Laboratory>>& companions() const { return companions_; }
    /// For the run.json of the main folder.
    RunInfo info() const;
    void brief_observers();

private:
    Laboratory lab_;
    std::vector<std::unique_ptr<Laboratory>> companions_;
};

/// Runs an experiment into a results folder, with its summary and report. Bad input is refused
/// before anything is written.
RunResult run_experiment(const RunRequest& request, const RunOutput& output);

/// Writes the clip, the summary and the report of finished tables.
RunResult report_on(const std::filesystem::path& folder);

}  // namespace looknext

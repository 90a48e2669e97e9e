#pragma once

#include "experiments/run/run.hpp"
#include "experiments/run/shard.hpp"
#include "io/output/output_folder.hpp"

/// Runs and their reports as results folders.
namespace looknext {

struct RunOutput {
    /// Empty for a fresh numbered folder under results/, or with `resume` the latest unfinished
    /// one.
    std::filesystem::path folder;
    bool force = false;
    /// "SUBJECT:TRIAL" runs that trial alone.
    std::string only;
    bool resume = false;
    /// Runs this part alone, without a report, for merge_shards().
    std::optional<Shard> shard;
    /// The checkpoint file of a run that this one must match, if any.
    std::filesystem::path expected;
};

struct RunResult {
    std::filesystem::path folder;
    /// Report::text
    std::string table;
};

/// Streams an experiment into a results folder, and adds its report. Bad input is refused before
/// anything is written, and results that `force` replaces stay until the new ones are whole.
RunResult run_experiment(const RunRequest& request, const RunOutput& output,
                         const Monitor& monitor = {});

/// Writes what run_experiment() would have, but for the report. Returns the folder.
std::filesystem::path save_run(const Run& run, const std::filesystem::path& folder,
                               bool force = false);
/// The same with the report. `with_clip` puts a clip of the first trials into that.
RunResult save_with_report(const Run& run, Output place, const Monitor* with_clip = nullptr);
/// What either has written. The trials are streamed from the folder.
Run open_run(const std::filesystem::path& folder);

/// Writes the summary and the report of a results folder anew, and returns Report::text.
std::string write_report(const std::filesystem::path& folder);

/// Gives a results folder the title, figures, wording and tests of an experiment's [report], for
/// its next report. The trials stay as they are.
void replace_report_plan(const std::filesystem::path& folder, const Experiment& experiment);

}  // namespace looknext

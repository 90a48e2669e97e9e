#pragma once

#include "data/table.hpp"
#include "data/trial_source.hpp"
#include "io/output/output_folder.hpp"

/// Results folders, as docs/results.md describes them.
namespace looknext {

/// The trials of a finished folder of this or any earlier format, streamed from its tables. Scores
/// that it lacks are worked out when they are needed. Anything else is an InputError, and so is a
/// table that has lost rows.
TrialSource open_results(const std::filesystem::path& folder);

inline void for_each_trial(const std::filesystem::path& folder,
                           const std::function<void(Trial&&)>& visit) {
    open_results(folder).for_each(visit);
}

/// What the trials are read from and were made from, for Output::inputs.
Paths files_of(const TrialSource& trials);

/// Writes the tables and run.json. Returns the folder.
std::filesystem::path save_results(const TrialSource& trials, const std::filesystem::path& folder,
                                   bool force = false);

/// Scores the trials of a results folder again under other rules, and replaces its tables. The
/// gaze, and any columns that were added, stay as they are.
void rescore_results(const std::filesystem::path& folder, const MeasureRules& rules);

/// The four tables that a folder of these trials has, in memory.
struct TrialTables {
    Table trials;
    Table fixations;
    Table saccades;
    Table items;
};
TrialTables trial_tables(const TrialSource& trials);
/// One of them, such as `&TrialTables::fixations`.
Table trial_table(const TrialSource& trials, Table TrialTables::* which);

}  // namespace looknext

#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/results/run_info.hpp"
#include "analysis/trial.hpp"

namespace looknext {

/// The folder for a command's results. With `requested` empty it is a fresh `results/NAME-001`.
/// A folder that holds anything is an InputError unless `force` is set, and even then only files
/// that looknext wrote are removed.
std::filesystem::path claim_results_folder(const std::filesystem::path& requested,
                                           std::string_view name, bool force);

/// Whether the tables use this name themselves, so that no factor can have it.
bool is_reserved_column(std::string_view name);

/// A trial's lines of each table. Formatting is the costly part of writing, and any thread may do
/// it.
struct TrialRows {
    std::string trial;
    std::string fixations;
    std::string saccades;
    std::string items;
    std::string scene_id;
    std::string scene;
};

TrialRows format_trial(const Trial& trial, const RunInfo& info);

/// Streams trials into a claimed folder. Until finish(), the folder counts as unfinished.
class ResultsWriter {
public:
    ResultsWriter(const std::filesystem::path& folder, const RunInfo& info);
    ~ResultsWriter();

    /// The trials of a subject should follow each other.
    void append(const TrialRows& rows);
    /// Closes the tables and writes run.json. `info` may have gained notes and hashes.
    void finish(const RunInfo& info);

private:
    struct Tables;
    std::unique_ptr<Tables> tables_;
};

}  // namespace looknext

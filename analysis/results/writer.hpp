#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "analysis/results/folder.hpp"
#include "analysis/results/run_info.hpp"
#include "analysis/trial.hpp"

namespace looknext {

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

/// Degrees are rounded to six decimals and times to three, and then scored, so the measures are
/// those of the trial that reads back.
TrialRows format_trial(const Trial& trial, const RunInfo& info);
/// The header lines of the four tables.
TrialRows table_headers(const RunInfo& info);

/// Streams trials into a claimed folder. Until finish(), the folder counts as unfinished.
/// The files are only appended to. A full disk is a std::system_error.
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

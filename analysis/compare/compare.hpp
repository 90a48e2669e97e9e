#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/measures/measure_table.hpp"

namespace looknext {

/// Trials whose primary saccade breaks one of these are left out, in every folder.
struct Exclusions {
    Interval latency_ms{-infinity, infinity};
    Interval amplitude_deg{0, infinity};
    double max_start_error_deg = infinity;
};

struct CompareOptions {
    /// The reference's, if unset.
    std::optional<MeasureRules> rules;
    Exclusions exclusions;
    /// The factors whose values make a condition. Unset: the conditions that all folders share.
    std::optional<std::vector<std::string>> conditions;
    /// Applies to the folders that have the factor.
    Where where;
    /// The factors that say which display a trial showed. Empty: equal scenes or, if the folders
    /// share none, a factor named scene, image or picture.
    std::vector<std::string> match;
    /// Subjects with the same label in two folders are the same subject.
    bool paired = false;
    /// By measure: the differences that count as none.
    std::map<std::string, Interval> equivalence;
    std::uint64_t seed = 1;

    /// Scanpaths count only if they reach the target.
    bool found_only = false;
    bool simplify = false;
    double scanmatch_bin_ms = 0;
    double map_sigma_deg = 1;

    std::filesystem::path out;  ///< empty for a fresh folder
    bool force = false;
};

/// The folder that the others are compared with: the first of people, or else the first.
std::filesystem::path reference_folder(const std::vector<std::filesystem::path>& folders);

struct CompareResult {
    std::filesystem::path folder;
    std::string terminal_text;
};

/// Writes the tables and the report that docs/compare.md describes.
CompareResult compare_results(const std::vector<std::filesystem::path>& folders,
                              const CompareOptions& options);

}  // namespace looknext

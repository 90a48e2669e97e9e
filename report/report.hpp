#pragma once

#include "analysis/compare/compare.hpp"
#include "core/files.hpp"

namespace looknext {

/// Findings as people read them. Nothing is printed or written: write_files() does the latter.
struct Report {
    /// The short form, for a terminal.
    std::string text;
    /// The tables as CSV, the figures as figures/NN-name.svg, .pdf and .csv, and last report.html.
    std::vector<NamedFile> files;
};

struct ReportExtras {
    /// Gives the trials of each of ReportPlan::comparison_observers. An InputError leaves it out.
    std::function<TrialSource(const std::string& name)> comparison_observer;
    /// The bytes of an MP4 file to embed, if any.
    std::string clip;
};

/// The main measures and their statistics, how the planned figures came out, and the notes, with
/// summary.csv, subject_means.csv and the folder statistics.
Report report_on(const TrialSource& trials, const ReportExtras& extras = {});
Report report_on(const Comparison& comparison);

/// The rules in a sentence or two.
std::string describe_rules(const MeasureRules& rules);

}  // namespace looknext

#pragma once

#include <cstddef>
#include <optional>

#include "data/run_info.hpp"
#include "experiments/file/section.hpp"
#include "sim/trial_loop.hpp"

/// The tables of an experiment file that say how trials end and how they are analysed.
namespace looknext {

/// [trial]. `max_saccades` falls back on a variable of that name, as people's trials may have.
TrialRules read_trial_rules(const Section& trial, const std::shared_ptr<const Scene>& scene,
                            const MeasureRules& rules);

/// Whether `RunInfo::factors` are the experiment's own, or those of trials recorded elsewhere.
enum class Factors { own, recorded };

/// [measures] into `info.rules` and `info.conditions`, and [report] into `info.report`. To name an
/// unknown factor is an error, but recorded trials just lose the figures that they cannot fill.
void read_analysis(const Section& root, Factors factors, RunInfo& info);

/// Of [report], what says how results are shown: the title, figures, wording and tests.
void read_report_plan(const Section& root, Factors factors, RunInfo& info);

/// [fit], which docs/fitting.md describes. Words that are absent are empty.
struct FitSettings {
    std::string score;
    std::string saccades;
    Names apart;
    Names informs;
    /// A factor of the people's trials, which the experiment need not have.
    std::string folds_by;
    bool tracker_error = false;
};
FitSettings read_fit(const Section& root);

/// The observers that [report] asks to be drawn beside the experiment's own.
std::vector<std::string> read_comparison_observers(const Section& root);

/// The table [validate].
struct Validation {
    std::optional<std::size_t> subjects;
    /// Its effects are measured on people's own trials, which it therefore needs.
    bool repeats_people = false;
    /// Of a data set with more, so many are taken, evenly spread.
    std::optional<std::size_t> max_trials;
    /// "fitted" or "held_out", if only that half of its data set counts.
    std::string half;
    /// The limit of the held-out likelihood.
    std::optional<double> least_bits;
};

Validation read_validation(const Section& root);

/// The table [data], which must be there.
Section data_table(const Section& root);

}  // namespace looknext

#pragma once

#include <span>
#include <string_view>

#include "analysis/results/run_info.hpp"
#include "analysis/trial.hpp"

namespace looknext {

/// What one trial contributes to the measures: the columns of trials.csv, which docs/results.md
/// defines. Yes and no are 1 and 0, and what does not apply is missing.
struct TrialScore {
    double correct = missing;
    double rt_ms = missing;
    double saccades = missing;

    // Of the primary saccade.
    double latency_ms = missing;
    double landing_x_deg = missing;
    double landing_y_deg = missing;
    double no_saccade = missing;
    double start_error_deg = missing;
    double amplitude_deg = missing;
    double gain = missing;
    double error_along_deg = missing;
    double error_across_deg = missing;
    double pair_position = missing;
    double to_near = missing;
    double to_target = missing;

    // Of the scanpath.
    double target_fixated = missing;
    double fixations_to_target = missing;
    double objects_to_target = missing;
    double ring_step = missing;

    // Of the display. The places are given where it has one or two scored items.
    double scored_items = missing;
    double first_item_x_deg = missing;
    double first_item_y_deg = missing;
    double second_item_x_deg = missing;
    double second_item_y_deg = missing;
};

struct ScoreColumn {
    std::string_view name;
    double TrialScore::*field;
};
/// Every field, in the order of trials.csv.
std::span<const ScoreColumn> score_columns();

/// The first saccade after time 0 that holds no blink and is not known to be too short.
std::optional<Saccade> primary_saccade(const Trial& trial, const MeasureRules& rules);

TrialScore score_trial(const Trial& trial, const MeasureRules& rules);

}  // namespace looknext

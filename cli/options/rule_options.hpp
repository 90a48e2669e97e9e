#pragma once

#include "cli/options/arguments.hpp"
#include "data/run_info.hpp"

/// The options that set the rules of measurement, for the commands that score trials.
namespace looknext::cli {

inline std::vector<Option> with_rule_options(std::vector<Option> options) {
    options.insert(
        options.end(),
        {{"min-amplitude-deg", "DEG", "the least amplitude of the primary saccade"},
         {"hit-radius-deg", "DEG",
          "a fixation this close to an item's centre is on it; 'edge' means within 1 degree of its "
          "edge"},
         {"hit-angle-deg", "DEG", "a saccade this close to an item's direction is directed at it"},
         {"latency-quantiles", "N", "how many parts each subject's latencies are split into"}});
    return options;
}

inline MeasureRules changed_rules(MeasureRules rules, const Arguments& arguments) {
    rules.min_amplitude_deg =
        arguments.number_or("min-amplitude-deg", 0, 90, rules.min_amplitude_deg);
    if (arguments.text_or("hit-radius-deg", "") == "edge") {
        rules.hit_radius_deg.reset();
    } else if (arguments.has("hit-radius-deg")) {
        rules.hit_radius_deg = arguments.number("hit-radius-deg", 0, 90);
    }
    rules.hit_angle_deg = arguments.number_or("hit-angle-deg", 0, 180, rules.hit_angle_deg);
    rules.latency_quantiles = static_cast<int>(
        arguments.integer_or("latency-quantiles", 1, 100, rules.latency_quantiles));
    return rules;
}

}  // namespace looknext::cli

#include "cli/options/compare_options.hpp"

#include "cli/options/rule_options.hpp"
#include "core/error.hpp"

namespace looknext::cli {
namespace {

Interval limits(const Arguments& arguments, std::string_view option, Interval fallback) {
    if (!arguments.has(option)) {
        return fallback;
    }
    const Names typed = comma_list(lower_case(arguments.text(option)));
    if (const std::optional<double> low = parse_number(typed[0]);
        low && typed.size() == 2 && typed[1] == "inf") {
        return {*low, infinity};
    }
    const auto [low, high] = arguments.pair(option, ',');
    if (low > high) {
        throw InputError("--{} {}: the lower limit comes first", option, arguments.text(option));
    }
    return {low, high};
}

Interval equivalence_bounds(const Assignment& typed) {
    const std::vector<std::string> parts = comma_list(typed.value);
    const double high = parse_number(parts.back()).value_or(missing);
    const double low = parts.size() == 1 ? -high : parse_number(parts[0]).value_or(missing);
    if (parts.size() > 2 || !(low < 0 && high > 0)) {
        throw InputError(
            "--equivalence {}={}: must have the form MEASURE=BOUND or MEASURE=LOW,HIGH with LOW "
            "below 0 and HIGH above, such as latency_ms=10",
            typed.key, typed.value);
    }
    return {low, high};
}

}  // namespace

CompareOptions compare_options(const std::vector<TrialSource>& sources,
                               const Arguments& arguments) {
    CompareOptions options;
    options.rules = changed_rules(reference_among(sources).info().rules, arguments);
    Exclusions& exclusions = options.exclusions;
    exclusions.latency_ms = limits(arguments, "latency-ms", exclusions.latency_ms);
    exclusions.amplitude_deg = limits(arguments, "amplitude-deg", exclusions.amplitude_deg);
    exclusions.max_start_error_deg = arguments.number_or("start-within-deg", 0, 180, infinity);
    if (arguments.has("by")) {
        std::erase(options.conditions.emplace(arguments.list("by")), "none");
    }
    for (const auto& [factor, level] : arguments.assignments("where")) {
        if (!options.where.emplace(factor, level).second) {
            throw InputError(
                "--where {}={}: this factor has a value already; list several as FACTOR=A,B",
                factor, level);
        }
    }
    for (const Assignment& typed : arguments.assignments("equivalence")) {
        options.equivalence.emplace(typed.key, equivalence_bounds(typed));
    }
    options.match = arguments.list("match");
    options.paired = arguments.has("paired");
    options.seed = arguments.integer_or("seed", 0, 1L << 53, 1);
    options.found_only = arguments.has("found-only");
    options.simplify = arguments.has("simplify");
    options.scanmatch_bin_ms = arguments.number_or("scanmatch-bin-ms", 10, 1000, 0);
    options.map_sigma_deg = arguments.number_or("map-sigma-deg", 0.1, 20, options.map_sigma_deg);
    return options;
}

}  // namespace looknext::cli

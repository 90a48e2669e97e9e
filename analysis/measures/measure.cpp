#include "analysis/measures/measure.hpp"

#include <algorithm>
#include <charconv>

#include "analysis/measures/catalogue.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "data/trial.hpp"

namespace looknext {
namespace {

template <auto field>
double chance_of(const Record& trial, int /*n*/) {
    return (trial.*field).value();
}

double saccades_of_search(const Record& trial, int /*n*/) {
    return trial.correct == 0 || trial.at_limit ? missing : trial.saccades;
}

double is_cut_off(const Record& trial, int /*n*/) {
    return trial.asks_answer ? static_cast<double>(trial.cut_off) : missing;
}

template <auto field>
double in_middle_half(const Record& trial, int /*n*/) {
    return std::isnan(trial.*field) ? missing : std::abs(trial.*field - 0.5) < 0.25;
}

template <auto field>
double found_within(const Record& trial, int n) {
    return std::isnan(trial.target_fixated) ? missing : double{trial.*field} <= n;
}

double is_error(const Record& trial, int /*n*/) {
    return 1 - trial.correct;
}

std::vector<Measure> general_measures() {
    using R = Record;
    using enum Statistic;
    return {
        {"latency_ms", "Mean latency (ms)", plain<&R::latency_ms>},
        {"latency_q10_ms", "Latency, first decile (ms)", plain<&R::latency_ms>, percentile, false,
         10},
        {"latency_q50_ms", "Median latency (ms)", plain<&R::latency_ms>, percentile, false, 50},
        {"latency_q90_ms", "Latency, last decile (ms)", plain<&R::latency_ms>, percentile, false,
         90},
        {"latency_cost_ms", "Latency cost against one item (ms)", plain<&R::latency_cost_ms>},
        {"amplitude_deg", "Amplitude (°)", plain<&R::amplitude_deg>},
        {"gain", "Gain (amplitude / distance)", plain<&R::gain>},
        {"landing_sd_along_deg", "Landing SD along the saccade (°)", plain<&R::error_along_deg>,
         sd},
        {"landing_sd_across_deg", "Landing SD across the saccade (°)", plain<&R::error_across_deg>,
         sd},
        {"pair_position", "Landing (0 = item 1, 1 = item 2)", plain<&R::pair_position>},
        share("p_averaging", "P(averaging)", in_middle_half<&R::pair_position>),
        share("p_averaging_baseline", "P(averaging) from motor noise",
              chance_of<&R::averaging_baseline>),
        {"pair_position_calibrated", "Calibrated landing (0 = item 1, 1 = item 2)",
         plain<&R::pair_position_calibrated>},
        share("p_averaging_calibrated", "P(averaging), calibrated",
              in_middle_half<&R::pair_position_calibrated>),
        share("p_averaging_calibrated_baseline", "P(averaging) from motor noise, calibrated",
              chance_of<&R::calibrated_baseline>),
        share("p_near", "P(saccade to the nearer item)", plain<&R::to_near>),
        share("p_target", "P(saccade to the target)", plain<&R::to_target>),
        share("p_target_fixated", "P(target fixated)", plain<&R::target_fixated>),
        {"fixations_to_target", "Fixations to the target", plain<&R::fixations_to_target>},
        share("p_item_fixated", "Hits: share of the items fixated", plain<&R::share_fixated>),
        {"fixations_off_items", "False alarms: fixations on no item",
         plain<&R::fixations_off_items>},
        {"bytes_exchanged", "Bytes between nodes for a frame", detail<Detail::bytes_exchanged>},
        {"rt_ms", "Response time (ms)", if_correct<&R::rt_ms>},
        share("error_rate", "Error rate", is_error),
        share("p_cut_off", "P(cut off by a limit)", is_cut_off),
        {"saccades", "Saccades per trial", plain<&R::saccades>},
        share("p_no_saccade", "P(no primary saccade)", plain<&R::no_saccade>),
        {"rt_slope_ms_per_item", "Search slope (ms / item)", if_correct<&R::rt_ms>, slope},
        {"fixations_slope_per_item", "Search slope (fixations / item)", saccades_of_search, slope},
    };
}

std::vector<MeasureCurve> general_curves() {
    using R = Record;
    const std::vector<int> counts = series(1, 1, max_curve_points);
    return {
        {"fixations", "Fixations",
         share("p_found", "P(target found)", found_within<&R::fixations_to_target>),
         "found_within_", "", counts, [](const R& trial) -> double { return trial.saccades; }},
        {"objects_fixated", "Distinct items fixated",
         share("p_found", "P(target found)", found_within<&R::objects_to_target>),
         "found_within_objects_", "", counts,
         [](const R& trial) -> double { return std::min(trial.saccades, trial.scored_items); }},
        {"ring_step", "Places round the ring from the first item",
         share("p_ring_step", "P(second item fixated)", detail_is<Detail::ring_step>),
         "p_ring_step_", "", counts,
         [](const R& trial) -> double { return trial.scored_items / 2; }},
        {"latency_percentile",
         "Percentile of the subject's latencies",
         {.name = "latency_percentile_ms",
          .label = "Latency (ms)",
          .of_trial = plain<&R::latency_ms>,
          .statistic = Statistic::percentile,
          .needs = Trait::on_request},
         "latency_q",
         "_ms",
         series(10, 10, 9)},
    };
}

template <class Value>
std::vector<Value> both(std::vector<Value> first, const std::vector<Value>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::optional<Measure> find_among(std::string_view name, const std::vector<Measure>& measures,
                                  const std::vector<MeasureCurve>& curves) {
    if (const auto found = std::ranges::find(measures, name, &Measure::name);
        found != measures.end()) {
        return *found;
    }
    for (const MeasureCurve& curve : curves) {
        if (curve.whole.name == name) {
            return curve.whole;
        }
        int n = -1;
        if (name.starts_with(curve.prefix)) {
            std::from_chars(name.data() + curve.prefix.size(), name.data() + name.size(), n);
        }
        const bool in_range = curve.whole.statistic == Statistic::percentile ? n > 0 && n < 100
                              : curve.reach != nullptr ? n > 0
                                                       : holds(curve.points, n);
        if (in_range && curve.at(n).name == name) {
            return curve.at(n);
        }
    }
    return std::nullopt;
}

// What lies between the two in `name`; empty if it has another form.
std::string_view label_in(std::string_view name, std::string_view prefix, std::string_view suffix) {
    const bool fits = name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) &&
                      name.ends_with(suffix);
    return fits ? name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()) : "";
}

}  // namespace

const std::vector<Measure>& plain_measures() {
    static const std::vector<Measure> measures = both(general_measures(), task_measures());
    return measures;
}

const std::vector<MeasureCurve>& measure_curves() {
    static const std::vector<MeasureCurve> curves = both(general_curves(), task_curves());
    return curves;
}

Measure MeasureCurve::at(int n) const {
    Measure point = whole;
    point.name = fmt::format("{}{}{}", prefix, n, suffix);
    point.label += fmt::format(", {} = {}", x, n);
    point.n = n;
    return point;
}

bool is_whole_curve(std::string_view measure) {
    return std::ranges::any_of(
        measure_curves(), [&](const MeasureCurve& curve) { return curve.whole.name == measure; });
}

std::optional<Measure> find_measure(std::string_view name) {
    if (auto measure = find_among(name, plain_measures(), measure_curves())) {
        return measure;
    }
    if (const std::string_view label = label_in(name, "p_first_", ""); !label.empty()) {
        return first_on_label(label);
    }
    if (const std::string_view label = label_in(name, "dwell_", "_ms"); !label.empty()) {
        return dwell_on_label(label);
    }
    return std::nullopt;
}

bool is_reserved_measure(std::string_view name) {
    static const std::vector<Measure> measures = general_measures();
    static const std::vector<MeasureCurve> curves = general_curves();
    return find_among(name, measures, curves) ||
           std::ranges::count(curves, name, &MeasureCurve::x) > 0;
}

Measure measure_named(std::string_view name) {
    if (auto measure = find_measure(name)) {
        return std::move(*measure);
    }
    Names names{"p_first_LABEL", "dwell_LABEL_ms"};
    for (const Measure& measure : plain_measures()) {
        names.push_back(measure.name);
    }
    for (const MeasureCurve& curve : measure_curves()) {
        if (!holds(names, curve.whole.name)) {
            names.push_back(curve.whole.name);
        }
    }
    throw InputError("measure = '{}': {}", name, suggestion(name, names));
}

const MeasureCurve* curve_of(std::string_view measure, std::span<const std::string> axes) {
    std::vector<std::string> own_axes;
    for (const MeasureCurve& curve : measure_curves()) {
        if (curve.whole.name != measure) {
            continue;
        }
        if (holds(axes, curve.x)) {
            return &curve;
        }
        own_axes.push_back(curve.x);
    }
    if (!own_axes.empty()) {
        throw InputError("measure = '{}': this is a curve, which needs x = '{}'", measure,
                         join(own_axes, "' or '"));
    }
    return nullptr;
}

}  // namespace looknext

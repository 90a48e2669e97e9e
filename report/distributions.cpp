#include "report/distributions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "analysis/summary.hpp"
#include "core/text.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_levels = 7;

// The best number of bins grows with the cube root of a curve's trials.
int bins_for(std::size_t trials) {
    return static_cast<int>(std::clamp(2.5 * std::cbrt(static_cast<double>(trials)), 10.0, 48.0));
}

// The first of `by` makes the curves, and a second one the panels.
Figure distribution_figure(const MeasureTable& table, const Measure& measure, const Names& by,
                           const Axis& x, int bins) {
    const Wording& wording = table.info().report.wording;
    Figure figure{.stamp = table.info().simulated ? "simulated" : ""};
    Names curves;
    Names panels;
    double highest = 0.01;
    const auto text_at = [&](const TrialGroup& group, std::size_t part) {
        return part < by.size() ? condition_text(wording, {by[part]}, {group.levels[part]}) : "";
    };
    for (const TrialGroup& group : table.groups(by)) {
        const std::vector<double> values = trial_values(measure, group.trials);
        if (values.empty()) {
            continue;
        }
        const std::size_t panel = add_once(panels, text_at(group, 1));
        if (panel == figure.panels.size()) {
            figure.panels.push_back({.title = capitalized(panels[panel]),
                                     .x = x,
                                     .y = {"Share of trials"},
                                     .height_px = 280});
        }
        Series& series =
            figure.panels[panel].series.emplace_back(histogram(values, *x.range, bins));
        series.label = text_at(group, 0);
        series.mark = by.empty() ? Mark::bars : Mark::curve;
        series.color = static_cast<int>(add_once(curves, series.label));
        highest = std::max(highest, std::ranges::max(series.y));
    }
    figure.panels[0].y.range = {0, 1.08 * highest};
    return figure;
}

}  // namespace

void add_distributions(Page& page, const MeasureTable& table) {
    const std::vector<TrialGroup> all = table.groups({});
    bool headed = false;
    for (const auto& [name, label] :
         {std::pair("latency_ms", "Latency (ms)"), std::pair("amplitude_deg", "Amplitude (°)")}) {
        const Measure measure = measure_named(name);
        std::vector<double> values =
            all.empty() ? std::vector<double>() : trial_values(measure, all[0].trials);
        const Interval range{0, 1.2 * quantile_of(values, 0.99)};
        if (!(variance_of(values) > 0 && range.high > 0)) {
            continue;
        }
        if (!std::exchange(headed, true)) {
            page.heading("Distributions of the primary saccade");
        }
        Names by = factors_by_effect(table, name);
        std::erase_if(by, [&](const std::string& factor) {
            return table.levels_of(factor).size() > max_levels;
        });
        by.resize(std::min(by.size(), 2UZ));
        const int bins = bins_for(values.size() / table.groups(by).size());
        page.figure(fmt::format("distribution of {}", name),
                    distribution_figure(table, measure, by, {label, range}, bins),
                    {fmt::format("All subjects' trials, in bins of {}.",
                                 brief_number(range.high / bins) +
                                     (std::string_view(name).ends_with("_ms") ? " ms" : "°"))});
    }
}

}  // namespace looknext

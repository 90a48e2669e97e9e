#include "report/comparison/figures.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/core.h>

#include "analysis/summary.hpp"
#include "core/text.hpp"
#include "report/companion_curves.hpp"
#include "report/display_figure.hpp"
#include "report/wording.hpp"

namespace looknext::comparing {
namespace {

constexpr std::size_t max_pair_figures = 6;

// The family's cells along one axis: numbers where the cells differ in one number only.
std::pair<Axis, std::vector<double>> axis_of(const Family& family, const Compared& compared) {
    const std::vector<std::string>& conditions = compared.matching.conditions();
    std::vector<std::string> names = conditions;
    if (!family.split.empty()) {
        names.push_back(family.split);
    }
    Axis axis{names.size() == 1 ? factor_title({}, names[0], family.name) : join(names, ", ")};
    std::vector<double> numbers;
    for (const Cell& cell : family.cells) {
        Levels levels = cell.levels;
        if (!family.split.empty()) {
            levels.push_back(std::to_string(cell.measure.n));
        }
        axis.categories.push_back(names.empty() ? "all trials" : join(levels, ", "));
        numbers.push_back(parse_number(axis.categories.back()).value_or(missing));
    }
    if (std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })) {
        axis.categories.clear();
    } else {
        std::iota(numbers.begin(), numbers.end(), 0);
    }
    return {axis, numbers};
}

Plot placement_plot(const Compared& compared, const Family& family,
                    const std::map<std::size_t, Placement>& placements) {
    const auto [axis, xs] = axis_of(family, compared);
    Plot plot{.x = axis, .y = {measure_named(family.name).label}};
    const double step =
        (xs.size() > 1 ? (xs.back() - xs.front()) / static_cast<double>(xs.size() - 1) : 1) *
        std::min(0.15, 0.6 / static_cast<double>(placements.size()));
    Series people{compared.reference().label, Mark::dotted, xs};
    people.color = Series::black;
    people.joined = axis.categories.empty();
    for (const Cell& cell : family.cells) {
        people.y.push_back(mean_of(cell.values[0].values));
    }
    double offset = -step * static_cast<double>(placements.size() - 1) / 2;
    for (const auto& [source, placement] : placements) {
        Series series{.label = compared.sources[source].label,
                      .mark = Mark::points,
                      .color = static_cast<int>(source) - 1};
        for (std::size_t i = 0; i < xs.size(); ++i) {
            series.x.push_back(xs[i] + offset);
            series.y.push_back(mean_of(family.cells[i].values[source].values));
            series.low.push_back(placement.ranges[i].low);
            series.high.push_back(placement.ranges[i].high);
        }
        plot.series.push_back(std::move(series));
        offset += step;
    }
    plot.series.push_back(std::move(people));
    return plot;
}

void add_histograms(const Compared& compared, const Variable& variable,
                    const std::vector<TrialGroup>& groups, const std::string& condition,
                    const std::string& stamp, Page& page) {
    std::vector<std::vector<double>> samples;
    Interval range{infinity, -infinity};
    for (std::size_t source = 0; source < compared.chance(); ++source) {
        auto& values = samples.emplace_back(
            trial_values(measure_named(variable.measure), groups[source].trials));
        range = {std::min(range.low, quantile_of(values, 0.01)),
                 std::max(range.high, quantile_of(values, 0.99))};
    }
    if (samples[0].empty() || !(range.high > range.low)) {
        return;
    }
    const double room = 0.15 * (range.high - range.low);
    range = {range.low - room, range.high + room};
    Plot plot{
        .x = {variable.label, range}, .y = {"Share of trials"}, .stamp = stamp, .height_px = 250};
    for (std::size_t source = 0; source < samples.size(); ++source) {
        if (!samples[source].empty()) {
            Series& series = plot.series.emplace_back(histogram(samples[source], range, 32));
            series.label = compared.sources[source].label;
            series.mark = Mark::curve;
            series.color = source == 0 ? Series::black : static_cast<int>(source) - 1;
        }
    }
    page.figure(fmt::format("{} {}", variable.name, condition), std::move(plot), {condition});
}

}  // namespace

void add_placement_figures(const Details& details, const std::string& stamp, Page& page) {
    for (const auto& [family, placements] : details.plotted) {
        if (!placements.empty() && family.split != latency_quantile &&
            holds(details.families.main(), family.name)) {
            Plot plot = placement_plot(details.compared, family, placements);
            plot.stamp = stamp;
            page.figure("simulated experiments " + family.name, std::move(plot),
                        {"Bars hold the means of 95% of the simulated experiments."});
        }
    }
}

void add_curves(const Compared& compared, const std::string& stamp, Page& page) {
    const std::vector<FigurePlan> plans = default_figures(compared.reference().table);
    if (!plans.empty()) {
        page.heading("Measures");
    }
    for (FigurePlan plan : plans) {
        // Several folders, each with several curves, cannot be read.
        if (compared.chance() > 2 && !plan.by.empty()) {
            plan.by = plan.panels = {plan.by[0]};
        }
        plan.style.error_bars = "between";
        std::vector<Curves> curves;
        const bool with_chance = plan.by == plan.panels && measure_named(plan.measure).is_share;
        for (const ScoredSource& source :
             std::span(compared.sources).first(compared.chance() + (with_chance ? 1 : 0))) {
            curves.push_back(curves_of(source.table, plan, source.label));
        }
        curves[0].people = true;
        Names caption;
        const MeasureTable& reference = compared.reference().table;
        Figure figure = curve_figure(plan, with_companion_curves(reference, plan, curves, caption),
                                     reference.info().report.wording, caption);
        figure.stamp = stamp;
        page.figure(plan.measure + " by " + plan.x, std::move(figure), caption);
    }
}

void add_distribution_figures(const Compared& compared, const std::string& stamp, Page& page) {
    const Names& conditions = compared.matching.conditions();
    const auto groups = matched_groups(compared, conditions);
    for (const std::size_t i : spread_over(groups.size(), max_pair_figures)) {
        add_histograms(compared, variables[0], groups[i],
                       describe_levels(conditions, groups[i][0].levels), stamp, page);
    }
    const auto all = matched_groups(compared, {});
    for (const Variable& variable : std::span(variables).subspan(1)) {
        add_histograms(compared, variable, all[0], "all trials", stamp, page);
    }
}

void add_score_figures(const Table& scores, const std::string& stamp, Page& page) {
    for (const auto& [name, label] :
         {std::pair("multimatch_mean", "MultiMatch (mean of four)"),
          std::pair("scanmatch", "ScanMatch"), std::pair("nss", "Normalised scanpath saliency")}) {
        Plot plot{.y = {label},
                  .series = {{.mark = Mark::points}},
                  .stamp = stamp,
                  .width_px = 380,
                  .height_px = 280};
        Series& series = plot.series[0];
        const Table rows = scores.where("measure", {name});
        for (std::size_t i = 0; i < rows.size(); ++i) {
            series.x.push_back(static_cast<double>(i));
            series.y.push_back(rows.number(i, "mean"));
            series.low.push_back(rows.number(i, "ci_low"));
            series.high.push_back(rows.number(i, "ci_high"));
            const std::string& predictor = rows.text(i, "folder");
            plot.x.categories.push_back(predictor.substr(0, predictor.find(": ")));
            // The ceiling and the floor.
            if (rows.number(i, "subjects") > 0 && (i == 0 || i + 1 == rows.size())) {
                plot.y.guides.push_back(series.y.back());
            }
        }
        page.figure(name, std::move(plot),
                    {"Means over the reference's subjects, with 95% intervals."});
    }
}

void add_examples(const Compared& compared, Page& page) {
    for (const auto& [display, scene] : compared.sample_scenes) {
        page.paragraph(compared.matching.display_factors().empty()
                           ? "Up to three scanpaths on one display:"
                           : "Up to three scanpaths on " + join(split(display, task_mark), "") +
                                 ":");
        for (std::size_t index = 0; index < std::min<std::size_t>(compared.chance(), 3); ++index) {
            const ScoredSource& source = compared.sources[index];
            std::vector<std::vector<Fixation>> paths;
            for (const Scanpath& path : source.scanpaths_on(display) | std::views::take(3)) {
                paths.push_back(path.fixations);
            }
            add_display_figure(page, "scanpaths " + source.label, compared.reference().table.info(),
                               *scene, paths, source.table.info().simulated ? "simulated" : "",
                               {source.label});
        }
    }
}

}  // namespace looknext::comparing

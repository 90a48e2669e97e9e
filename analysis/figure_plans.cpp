#include <algorithm>
#include <ranges>

#include "analysis/measures/time_course.hpp"
#include "analysis/summary.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_curves = 6;
constexpr std::size_t max_plotted_measures = 6;
constexpr std::size_t max_other_factors = 4;

struct Factor {
    std::string name;
    std::size_t levels;
    bool numeric;
};

// The conditions that vary, by their effect on a measure.
std::vector<Factor> varied_conditions(const MeasureTable& table, const std::string& measure) {
    std::vector<Factor> factors;
    for (const std::string& name : factors_by_effect(table, measure)) {
        const Levels levels = table.levels_of(name);
        factors.push_back({name, levels.size(), parse_number(levels[1]).has_value()});
    }
    return factors;
}

Names few_valued(std::span<const Factor> factors, std::size_t count) {
    Names names;
    for (const Factor& factor : factors) {
        if (factor.levels <= max_curves && names.size() < count) {
            names.push_back(factor.name);
        }
    }
    return names;
}

// The first of `factors` makes the curves, and a second one the panels.
FigurePlan split_by(FigurePlan plan, const Names& factors) {
    plan.by = factors;
    plan.panels = factors.size() > 1 ? Names{factors[1]} : Names{};
    return plan;
}

// Of the three strongest factors, a number with many values makes the best x axis.
FigurePlan figure_of(const MeasureTable& table, const std::string& measure,
                     std::vector<Factor> factors) {
    const auto strongest = std::span(factors).first(std::min(factors.size(), 3UZ));
    const Factor x = std::ranges::max(strongest, {}, [&](const Factor& factor) {
        return std::tuple(factor.numeric, factor.levels,
                          -static_cast<long>(place_in(table.info().conditions, factor.name)));
    });
    std::erase_if(factors, [&](const Factor& factor) { return factor.name == x.name; });
    return split_by({.measure = measure, .x = x.name}, few_valued(factors, 2));
}

void check_look(const FigurePlan& plan) {
    for (const std::string& factor : plan.panels) {
        if (!holds(plan.by, factor)) {
            throw InputError("panels = '{}': allowed: factors that `by` has too", factor);
        }
    }
    for (const auto& [key, range] :
         {std::pair("x_range", plan.style.x_range), {"y_range", plan.style.y_range}}) {
        if (!range.empty() && (range.size() != 2 || !(range[0] < range[1]))) {
            throw InputError("{}: allowed: [LOW, HIGH], with LOW below HIGH", key);
        }
    }
    if (plan.x != smooth_latency) {
        return;
    }
    if (!can_be_smoothed(measure_named(plan.measure))) {
        throw InputError(
            "x = '{}': {} is no mean of single trials, so it cannot be smoothed; use x = '{}'",
            plan.x, plan.measure, latency_quantile);
    }
    if (!plan.expect.empty() || !plan.limits.empty() || !plan.references.empty() ||
        plan.style.error_bars == "within") {
        throw InputError(
            "x = '{}': a smooth curve takes no `expect`, `limits`, `people` or within-subject "
            "bars; x = '{}' does",
            plan.x, latency_quantile);
    }
}

}  // namespace

void check_figure_plan(const FigurePlan& plan, const std::vector<std::string>& factors) {
    measure_named(plan.measure);
    const auto expect_one_of = [](std::string_view key, const std::string& value,
                                  const std::vector<std::string>& allowed) {
        if (!value.empty() && !holds(allowed, value)) {
            throw InputError("{} = '{}': {}", key, value, suggestion(value, allowed));
        }
    };
    std::vector<std::string> axes = factors;
    axes.push_back(latency_quantile);
    if (const MeasureCurve* curve = curve_of(plan.measure, concat({plan.x}, plan.by))) {
        axes.push_back(curve->x);
    }
    expect_one_of("x", plan.x, concat(axes, {smooth_latency}));
    for (const std::string& factor : plan.by) {
        const char* key = holds(plan.panels, factor) ? "panels" : "by";
        expect_one_of(key, factor, axes);
        if (factor.empty() || factor == plan.x || std::ranges::count(plan.by, factor) > 1) {
            throw InputError("{} = '{}': allowed: factors other than x, each once", key, factor);
        }
    }
    for (const auto& wanted : plan.where) {
        expect_one_of("where", wanted.first, factors);
    }
    for (const Limit& limit : plan.limits) {
        for (const Where& point : {limit.at, limit.other}) {
            for (const auto& [name, value] : point) {
                if (name == "measure") {
                    measure_named(value);
                    curve_of(value, concat({plan.x}, plan.by));
                } else if (name != plan.x && !holds(plan.by, name)) {
                    expect_one_of("a limit's factor", name, factors);
                }
            }
        }
    }
    expect_one_of("expect", plan.expect, {"rises", "falls"});
    expect_one_of("status", plan.status, {"fitted", "predicted"});
    expect_one_of("error_bars", plan.style.error_bars, {"within", "between", "sem", "none"});
    check_look(plan);
}

// What the cell means lose when they are averaged over a factor is the sum of squares of all terms
// that hold it.
Names factors_by_effect(const MeasureTable& table, const std::string& measure) {
    const Names& conditions = table.info().conditions;
    const std::vector<SubjectValues> cells = table.measure(measure, conditions);
    std::map<std::string, double> squares;
    Names varied;
    for (std::size_t factor = 0; factor < conditions.size(); ++factor) {
        std::map<Levels, std::vector<double>> by_others;
        for (const SubjectValues& cell : cells) {
            Levels others = cell.levels;
            others[factor].clear();
            by_others[others].push_back(mean_of(cell.values));
        }
        for (const auto& [others, means] : by_others) {
            squares[conditions[factor]] +=
                means.size() > 1 ? variance_of(means) * static_cast<double>(means.size() - 1) : 0;
        }
        if (table.levels_of(conditions[factor]).size() > 1) {
            varied.push_back(conditions[factor]);
        }
    }
    std::ranges::stable_sort(varied, std::greater{},
                             [&](const std::string& name) { return squares[name]; });
    return varied;
}

std::vector<FigurePlan> default_figures(const MeasureTable& table) {
    std::vector<Measure> measures;
    for (const std::string& name : table.info().report.tests) {
        if (const Measure measure = measure_named(name);
            !measure.is_slope() && table.has(measure)) {
            measures.push_back(measure);
        }
    }
    if (measures.empty()) {
        measures = main_measures(table);
        measures.resize(std::min(measures.size(), max_plotted_measures));
    }
    std::vector<FigurePlan> plans;
    if (measures.empty()) {
        return plans;
    }
    const Measure& main = measures[0];
    const std::vector<Factor> factors = varied_conditions(table, main.name);
    if (!factors.empty()) {
        for (const Measure& measure : measures) {
            const auto cells = table.measure(measure.name, {});
            if (!cells.empty() && (cells[0].estimate().sd != 0 || measure.is_share)) {
                plans.push_back(
                    figure_of(table, measure.name, varied_conditions(table, measure.name)));
            }
        }
        const FigurePlan first = figure_of(table, main.name, factors);
        for (const Factor& factor : factors | std::views::take(max_other_factors + 1)) {
            if (factor.name != first.x && !holds(first.by, factor.name)) {
                plans.push_back({.measure = main.name, .x = factor.name});
            }
        }
    }
    const auto deciles = table.measure("latency_percentile_ms", {"latency_percentile"});
    const bool latencies_vary = !deciles.empty() && deciles.front().values != deciles.back().values;
    if (latencies_vary && table.info().rules.latency_quantiles > 1 &&
        !main.name.starts_with("latency") && suits_latency_quantiles(main) &&
        !table.is(Trait::forages)) {
        plans.push_back(split_by(
            {.measure = main.name, .x = can_be_smoothed(main) ? smooth_latency : latency_quantile},
            few_valued(factors, 2)));
    }
    for (const MeasureCurve* curve : summary_curves(table)) {
        if (is_telling(table, *curve) && table.points_of(*curve).size() > 1) {
            Names by = few_valued(factors, 2);
            std::erase(by, curve->x);
            plans.push_back(split_by({.measure = curve->whole.name, .x = curve->x}, by));
        }
    }
    return plans;
}

}  // namespace looknext

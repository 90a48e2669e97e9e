#include "analysis/summary.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "analysis/cautions.hpp"
#include "analysis/parallel.hpp"
#include "core/lists.hpp"

namespace looknext {
namespace {

// The factors that `by` lacks get empty cells.
void add_rows(const MeasureTable& table, const std::vector<std::string>& by,
              const std::vector<Measure>& measures, Table& summary) {
    if (measures.empty()) {
        return;
    }
    const std::vector<TrialGroup> groups = table.groups(by);
    std::vector<std::pair<Estimate, std::size_t>> cells(groups.size() * measures.size());
    for_each_index(cells.size(), [&](std::size_t i) {
        const SubjectValues cell =
            subject_values(measures[i % measures.size()], groups[i / measures.size()]);
        cells[i] = {cell.estimate(), std::reduce(cell.trials.begin(), cell.trials.end())};
    });
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const Levels& levels = groups[i / measures.size()].levels;
        if (const auto& [estimate, trials] = cells[i]; estimate.count > 0) {
            summary.add(
                pick_levels(by, levels, table.info().conditions),
                {measures[i % measures.size()].name, pick_levels(by, levels, {latency_quantile})[0],
                 estimate.mean, estimate.sd, estimate.sem, estimate.interval.low,
                 estimate.interval.high, estimate.count, trials});
        }
    }
}

double share_of_trials(const MeasureTable& table, bool (*holds)(const Record&)) {
    return static_cast<double>(std::ranges::count_if(table.records(), holds)) /
           static_cast<double>(table.records().size());
}

bool suits(const MeasureTable& table, const Measure& measure) {
    return measure.needs == 0 || table.is(measure.needs) ||
           holds(table.info().report.tests, measure.name) ||
           std::ranges::count(table.info().report.figures, measure.name, &FigurePlan::measure) > 0;
}

// One role alone sets nothing apart. A label such as "rank" would have the name of another measure.
std::vector<Measure> label_measures(const MeasureTable& table,
                                    Measure (*of_label)(std::string_view)) {
    std::vector<Measure> measures;
    for (const std::string& label : table.labels()) {
        const Measure measure = of_label(label);
        if ((table.labels().size() > 1 || table.is(Trait::own_labels | Trait::scans)) &&
            measure_named(measure.name).of_trial == measure.of_trial) {
            measures.push_back(measure);
        }
    }
    return measures;
}

// The first few; the roles come after the user's own labels.
Names main_label_measures(const MeasureTable& table, Measure (*of_label)(std::string_view)) {
    constexpr std::size_t most = 3;
    Names names;
    for (const Measure& measure : label_measures(table, of_label)) {
        if (table.is(Trait::own_labels) && suits(table, measure)) {
            names.push_back(measure.name);
        }
    }
    std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
        return name != of_label("distractor").name;
    });
    names.resize(std::min(names.size(), most));
    return names;
}

Names measures_of_task(const MeasureTable& table) {
    const Names first = main_label_measures(table, first_on_label);
    const Names dwell = main_label_measures(table, dwell_on_label);
    if (table.is(Trait::away)) {
        return {"p_direction_error", "latency_correct_ms", "latency_error_ms", "p_corrected",
                "gain"};
    }
    if (table.is(Trait::forages)) {
        return concat({"targets_found", "runs", "run_length", "p_new_item_is_target", "rt_ms",
                       "p_refixation", "error_rate"},
                      dwell);
    }
    if (table.is(Trait::free_viewing) && !table.has(measure_named("p_target"))) {
        return concat(concat(dwell, {"fixation_duration_ms", "saccades", "rt_ms", "p_averaging",
                                     "p_refixation", "p_horizontal", "p_forward"}),
                      first);
    }
    Names usual;
    if (table.is(Trait::many_items)) {
        usual = {"p_target",   "rt_ms",   "error_rate", "fixations_to_target",
                 "latency_ms", "saccades"};
    } else if (share_of_trials(table, [](const Record& trial) { return trial.saccades > 2; }) >
               0.5) {
        usual = {"p_target_fixated", "fixations_to_target", "saccades", "rt_ms", "p_averaging"};
    } else if (table.is(Trait::steps)) {
        usual = {"latency_ms", "pair_position", "second_latency_ms"};
    } else if (table.has(measure_named("pair_position"))) {
        usual = {"p_near",     "p_averaging",     "pair_position",
                 "latency_ms", "latency_cost_ms", "p_target"};
    } else if (table.has(measure_named("gain"))) {
        usual = {"gain", "latency_ms", "landing_sd_along_deg", "fixations_to_target"};
    }
    if (!first.empty()) {
        std::erase(usual, "p_target");
    }
    return concat(concat(first, first.empty() ? usual : concat({"latency_ms"}, usual)), dwell);
}

std::vector<Measure> with_points_and_tests(const MeasureTable& table, std::vector<Measure> whole) {
    for (const MeasureCurve* curve : summary_curves(table)) {
        for (const int n : table.points_of(*curve)) {
            if (std::ranges::count(whole, curve->at(n).name, &Measure::name) == 0) {
                whole.push_back(curve->at(n));
            }
        }
    }
    for (const std::string& name : table.info().report.tests) {
        if (const Measure measure = measure_named(name);
            !measure.is_slope() && std::ranges::count(whole, name, &Measure::name) == 0) {
            whole.push_back(measure);
        }
    }
    return whole;
}

}  // namespace

Table summary_table(const MeasureTable& table) {
    const std::vector<Measure> plain = condition_measures(table);
    std::vector<Measure> by_quantile;
    std::ranges::copy_if(plain, std::back_inserter(by_quantile), suits_latency_quantiles);
    const Names& by = table.info().conditions;
    Table summary(concat(by, {"measure", latency_quantile, "mean", "sd", "sem", "ci_low", "ci_high",
                              "subjects", "trials"}));
    add_rows(table, by, with_points_and_tests(table, plain), summary);
    if (const auto slopes = slope_measures(table); !slopes.empty()) {
        add_rows(table, table.conditions_for_slopes(), slopes, summary);
    }
    if (table.info().rules.latency_quantiles > 1) {
        add_rows(table, concat(by, {latency_quantile}), by_quantile, summary);
    }
    return summary;
}

Table subject_means_table(const MeasureTable& table) {
    const Names& by = table.info().conditions;
    std::vector<Measure> measures = with_points_and_tests(table, condition_measures(table));
    const std::size_t first_slope = measures.size();
    measures.append_range(slope_measures(table));
    Names columns = concat(concat({"subject"}, by), {"trials"});
    for (const Measure& measure : measures) {
        columns.push_back((holds(by, measure.name) ? "scored_" : "") + measure.name);
    }
    struct Row {
        const TrialGroup* group;
        std::span<const Record* const> trials;
        std::vector<double> values;
    };
    const std::vector<TrialGroup> groups = table.groups(by);
    std::vector<Row> rows;
    for (const TrialGroup& group : groups) {
        for (const auto own : by_subject(group)) {
            rows.push_back({&group, own});
        }
    }
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.trials[0]->subject; });
    for_each_index(rows.size(), [&](std::size_t i) {
        rows[i].values.resize(measures.size(), missing);
        for (std::size_t m = 0; m < first_slope; ++m) {
            rows[i].values[m] = value_of(measures[m], rows[i].trials).first;
        }
    });
    // A slope spans the set sizes, and stands in the row of each.
    for (std::size_t m = first_slope; m < measures.size(); ++m) {
        const Names spanned = table.conditions_for_slopes();
        std::map<std::pair<Levels, std::uint32_t>, double> slopes;
        for (const SubjectValues& cell : table.measure(measures[m].name, spanned)) {
            for (std::size_t i = 0; i < cell.values.size(); ++i) {
                slopes[{cell.levels, cell.subjects[i]}] = cell.values[i];
            }
        }
        for (Row& row : rows) {
            const auto found =
                slopes.find({pick_levels(by, row.group->levels, spanned), row.trials[0]->subject});
            row.values[m] = found != slopes.end() ? found->second : missing;
        }
    }
    Table means(columns);
    for (Row& row : rows) {
        Table::Row cells{row.trials.size()};
        cells.append_range(std::exchange(row.values, {}));
        means.add(concat({table.subjects()[row.trials[0]->subject]}, row.group->levels), cells);
    }
    return means;
}

std::vector<Measure> condition_measures(const MeasureTable& table) {
    std::vector<Measure> measures = plain_measures();
    for (const auto of_label : {first_on_label, dwell_on_label}) {
        std::ranges::move(label_measures(table, of_label), std::back_inserter(measures));
    }
    std::erase_if(measures, [&](const Measure& measure) {
        return measure.is_slope() || !suits(table, measure) || !table.has(measure);
    });
    return measures;
}

std::vector<const MeasureCurve*> summary_curves(const MeasureTable& table) {
    std::vector<const MeasureCurve*> curves;
    for (const MeasureCurve& curve : measure_curves()) {
        if (suits(table, curve.whole)) {
            curves.push_back(&curve);
        }
    }
    return curves;
}

// The ranks of two items are p_near, and the first saccades say little of a long scanpath.
bool is_telling(const MeasureTable& table, const MeasureCurve& curve) {
    if (curve.x == "eccentricity_rank") {
        return table.is(Trait::many_items) && !table.is(Trait::forages | Trait::free_viewing);
    }
    return curve.x != "objects_fixated" && curve.x != "direction_deg" &&
           !(curve.x == "fixations" && table.is(Trait::forages));
}

bool suits_latency_quantiles(const Measure& measure) {
    return measure.statistic != Statistic::percentile && measure.of_events == nullptr &&
           !holds(Names{"p_no_saccade", "p_anticipated", "p_express"}, measure.name);
}

std::vector<Measure> slope_measures(const MeasureTable& table) {
    std::vector<Measure> slopes;
    const bool has_set_sizes =
        share_of_trials(table, [](const Record& trial) { return trial.scored_items > 2; }) > 0;
    for (const Measure& measure : plain_measures()) {
        if (has_set_sizes && measure.is_slope() &&
            !table.measure(measure.name, table.conditions_for_slopes()).empty()) {
            slopes.push_back(measure);
        }
    }
    return slopes;
}

std::vector<Measure> main_measures(const MeasureTable& table) {
    Names names = table.info().report.tests;
    for (const FigurePlan& figure : table.info().report.figures) {
        if (!is_whole_curve(figure.measure)) {
            names.push_back(figure.measure);
        }
    }
    if (share_of_trials(table, [](const Record& trial) { return trial.no_saccade == 1; }) > 0.05) {
        names.emplace_back("p_no_saccade");
    }
    Names of_task = measures_of_task(table);
    if (anticipations_in(table) > 0) {
        of_task.insert(of_task.begin() + std::min(2L, std::ssize(of_task)), "p_anticipated");
    }
    add_new(names, concat(of_task, {"latency_ms", "amplitude_deg", "saccades", "rt_ms"}));
    if (share_of_trials(table, [](const Record& trial) { return trial.saccades > 1; }) == 0) {
        std::erase(names, "saccades");
        std::erase(names, "fixations_to_target");
    }
    std::vector<Measure> measures;
    for (const std::string& name : names) {
        const Measure measure = measure_named(name);
        if (std::ranges::count(measures, name, &Measure::name) == 0 && !measure.is_slope() &&
            table.has(measure)) {
            measures.push_back(measure);
        }
    }
    return measures;
}

}  // namespace looknext

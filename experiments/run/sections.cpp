#include "experiments/run/sections.hpp"

#include <algorithm>
#include <array>

#include "analysis/measures/hits.hpp"
#include "analysis/summary.hpp"
#include "core/text.hpp"
#include "experiments/design/trial_plan.hpp"
#include "experiments/display/display.hpp"

namespace looknext {
namespace {

constexpr Range any_number{-1e12, 1e12};

void read_rules(const Section& measures, MeasureRules& rules) {
    measures.allow(
        {"by", "min_amplitude_deg", "hit_radius_deg", "hit_angle_deg", "latency_quantiles"});
    rules.min_amplitude_deg =
        measures.number("min_amplitude_deg", {0, 90}, rules.min_amplitude_deg);
    if (measures.has("hit_radius_deg")) {
        rules.hit_radius_deg = measures.number("hit_radius_deg", {0, 90});
    }
    rules.hit_angle_deg = measures.number("hit_angle_deg", {0, 180}, rules.hit_angle_deg);
    rules.latency_quantiles =
        static_cast<int>(measures.integer("latency_quantiles", {1, 20}, rules.latency_quantiles));
}

std::string word_or_empty(const Section& section, std::string_view key,
                          const std::vector<std::string>& words) {
    return section.has(key) ? words[section.choice(key, words)] : "";
}

ReferenceCurve read_reference(const Section& curve, const Names& by) {
    curve.allow({"label", "source", "series", "x", "mean", "sem"});
    const Names series = curve.texts("series");
    if (!series.empty() && series.size() != by.size()) {
        curve.fail("series", by.empty() ? "this has no effect: the figure has no `by`"
                                        : "allowed: a value for each of " + join(by, ", "));
    }
    ReferenceCurve reference{.label = curve.has("label") ? curve.text("label") : "people",
                             .source = curve.prose("source"),
                             .series = series,
                             .mean = curve.numbers("mean", any_number),
                             .sem = curve.numbers("sem", {0, any_number.max})};
    const Names xs = curve.texts("x");
    if (std::ranges::all_of(xs, [](const std::string& x) { return parse_number(x).has_value(); })) {
        reference.x = curve.numbers("x", any_number);
    } else {
        reference.words = xs;
    }
    if (reference.mean.size() != xs.size() ||
        (!reference.sem.empty() && reference.sem.size() != xs.size())) {
        curve.fail(reference.mean.size() != xs.size() ? "mean" : "sem",
                   fmt::format("allowed: one number for each of the {} values of x", xs.size()));
    }
    return reference;
}

Where read_levels(const Section& table) {
    Where levels;
    for (const Node::Entry& entry : table.entries()) {
        levels[entry.key] = table.prose(entry.key);
    }
    return levels;
}

/// A value of the figure's x, or a table of factors and a measure.
Where read_point(const Section& limit, std::string_view key, const FigurePlan& figure) {
    if (!limit.has(key) || !limit.written(key)->is_scalar()) {
        return read_levels(limit.section(key));
    }
    if (figure.x.empty()) {
        limit.fail(key, "the figure has no x; allowed: a table such as { factor = value }");
    }
    return {{figure.x, limit.prose(key)}};
}

Limit read_limit(const Section& section, const FigurePlan& figure) {
    using enum Limit::Kind;
    // In the order of Limit::Kind.
    static const Names keys{"rms",       "rms_of_steps", "within", "steps_within",
                            "sd_within", "minus",        "over",   "exceeds"};
    section.allow({"rms", "rms_of_steps", "within", "steps_within", "sd_within", "minus", "over",
                   "exceeds", "at"});
    const auto key = std::find_if(keys.rbegin(), keys.rend(),
                                  [&](const std::string& name) { return section.has(name); });
    if (key == keys.rend()) {
        section.fail("", "a limit needs one of " + join(keys, ", "));
    }
    Limit limit{static_cast<Limit::Kind>(place_in(keys, *key))};
    const bool compares = limit.kind >= minus;
    const std::string range_key = compares ? "within" : *key;
    for (const std::string& name : keys) {
        if (section.has(name) && name != *key && (name != range_key || limit.kind == exceeds)) {
            section.fail(
                name, fmt::format("this cannot stand with `{}`; make it a limit of its own", *key));
        }
    }
    if (limit.kind == rms || limit.kind == rms_of_steps) {
        if (figure.references.empty()) {
            section.fail(*key, "the figure has no curve of `people`");
        }
        section.pass_over({"at"}, "an RMS error is over all of people's points");
        limit.high = section.number(*key, {0, any_number.max});
        return limit;
    }
    limit.at = read_point(section, "at", figure);
    if (compares) {
        limit.other = read_point(section, *key, figure);
    }
    if (limit.kind != exceeds) {
        const std::vector<double> range = section.numbers(range_key, {-infinity, infinity});
        if (range.size() != 2 || range[0] > range[1] ||
            (std::isinf(range[0]) && std::isinf(range[1]))) {
            section.fail(range_key, "allowed: [LOW, HIGH], of which one may be -inf or inf");
        }
        limit.low = range[0];
        limit.high = range[1];
    }
    return limit;
}

FigureStyle read_style(const Section& figure) {
    const auto size_mm = [&](std::string_view key) {
        return figure.has(key) ? figure.number(key, {40, 1000}) : 0;
    };
    return {figure.prose("x_title"),
            figure.prose("y_title"),
            figure.numbers("x_range", any_number),
            figure.numbers("y_range", any_number),
            size_mm("width_mm"),
            size_mm("height_mm"),
            word_or_empty(figure, "error_bars", {"within", "between", "sem", "none"})};
}

// Trials from elsewhere may lack some of the file's factors.
Wording read_wording(const Section& report, Factors factors, const Names& known) {
    Wording wording{read_levels(report.section("titles"))};
    Names axes = concat(known, {latency_quantile});
    std::ranges::transform(measure_curves(), std::back_inserter(axes), &MeasureCurve::x);
    for (const auto& [name, title] : wording.titles) {
        if (factors == Factors::own && !holds(axes, name) && !find_measure(name)) {
            report.section("titles").fail(name,
                                          "no such factor or measure; " + suggestion(name, known));
        }
    }
    const Section levels = report.section("levels");
    for (const Node::Entry& factor : levels.entries()) {
        if (factors == Factors::own && !holds(axes, factor.key)) {
            levels.fail(factor.key, "no such factor; " + suggestion(factor.key, known));
        }
        wording.levels[factor.key] = read_levels(levels.section(factor.key));
    }
    return wording;
}

Names read_tests(const Section& report) {
    Names tests;
    for (const std::string& name : report.texts("tests")) {
        report.blame("tests", [&] { curve_of(measure_named(name).name, {}); });
        add_once(tests, name);
    }
    return tests;
}

FigurePlan read_figure(const Section& section) {
    section.allow({"title",   "measure", "x",       "by",       "where",     "status",    "expect",
                   "caption", "people",  "limits",  "effect",   "source",    "panels",    "x_title",
                   "y_title", "x_range", "y_range", "width_mm", "height_mm", "error_bars"});
    FigurePlan figure{section.prose("title"), section.text("measure"),
                      section.has("x") ? section.text("x") : "", section.texts("by")};
    figure.status = word_or_empty(section, "status", {"fitted", "predicted"});
    figure.expect = word_or_empty(section, "expect", {"rises", "falls"});
    figure.caption = section.prose("caption");
    std::erase(figure.by, "");
    figure.panels = section.texts("panels");
    add_new(figure.by, figure.panels);
    figure.style = read_style(section);
    figure.where = read_levels(section.section("where"));
    figure.effect = section.prose("effect");
    figure.source = section.prose("source");
    for (const Section& curve : section.sections("people")) {
        figure.references.push_back(read_reference(curve, figure.by));
    }
    for (const Section& limit : section.sections("limits")) {
        figure.limits.push_back(read_limit(limit, figure));
    }
    if (!figure.effect.empty() && figure.limits.empty() && figure.expect.empty()) {
        section.fail("effect", "an effect needs `limits` or `expect`, or it could not fail");
    }
    return figure;
}

void read_figures(const Section& report, Factors factors, RunInfo& info) {
    for (const Section& section : report.sections("figures")) {
        FigurePlan figure = read_figure(section);
        try {
            check_figure_plan(figure, info.factors);

            info.report.figures.push_back(std::move(figure));
        } catch (const InputError& error) {
            if (factors == Factors::own) {
                section.fail("", error.what());
            }
            info.notes.push_back(
                fmt::format("The figure \"{}\" is left out: {}", figure.title, error.what()));
        }
    }
}

}  // namespace

void read_report_plan(const Section& root, Factors factors, RunInfo& info) {
    const Section report =
        root.section("report").allow({"title", "figures", "compare_with", "compare_settings",
                                      "titles", "levels", "tests", "landings"});
    info.report.title = report.prose("title");
    info.report.wording = read_wording(report, factors, info.factors);
    info.report.tests = read_tests(report);
    info.report.landings = word_or_empty(report, "landings", {"screen", "target"});
    info.report.figures.clear();
    read_figures(report, factors, info);
}

TrialRules read_trial_rules(const Section& trial, const std::shared_ptr<const Scene>& scene,
                            const MeasureRules& rules) {
    trial.allow({"max_saccades", "time_limit_ms", "stop_at_target", "start_x_deg", "start_y_deg",
                 "final_fixation_ms", "remove_found", "answers"});
    constexpr Range saccade_count{1, 10'000};
    constexpr double hour_ms = 3.6e6;
    TrialRules result{read_start(trial)};
    const Variables& variables = trial.scope().variables;
    const auto limit = std::ranges::find(variables, "max_saccades", &Node::Entry::key);
    if (limit != variables.end() && !trial.has("max_saccades")) {
        const Node row{Node::Table{*limit}};
        Scope plain{variables};
        if (const Section own(row, "", plain); own.has("max_saccades")) {
            result.max_saccades = static_cast<int>(own.integer("max_saccades", saccade_count));
        }
    } else if (trial.has("max_saccades")) {
        result.max_saccades = static_cast<int>(trial.integer("max_saccades", saccade_count));
    }
    if (trial.has("time_limit_ms")) {
        result.time_limit_ms = trial.number("time_limit_ms", {1, hour_ms});
        if (const double go_ms = go_time_ms(*scene);
            go_ms != infinity && *result.time_limit_ms <= go_ms) {
            trial.fail(
                "time_limit_ms",
                fmt::format(
                    "it counts from time 0, so the trial would be over by its go signal at {} ms",
                    go_ms));
        }
    }
    result.final_fixation_ms =
        trial.number("final_fixation_ms", {1, hour_ms}, result.final_fixation_ms);
    if (!scene->screen.contains(result.start)) {
        trial.fail(trial.has("start_x_deg") ? "start_x_deg" : "start_y_deg",
                   "the start lies off the screen");
    }
    if (scene->remove_found) {
        result.item_at = [rules](const Scene& shown, PointDeg gaze) {
            return item_at(shown, gaze, rules);
        };
    }
    result.has_keys = trial.flag("answers", true);
    if (trial.flag("stop_at_target", false)) {
        if (scene->instruction.rule == Rule::find_all &&
            std::ranges::count(scene->items, Role::target, &Item::role) > 1) {
            trial.fail("stop_at_target",
                       "under the rule find_all this would end the trial at the first of its "
                       "targets; remove_found ends it at the last");
        }
        result.stop_at = [scene, rules, start = result.start](PointDeg gaze) {
            return is_on_goal(*scene, start, gaze, rules);
        };
    }
    return result;
}

void read_analysis(const Section& root, Factors factors, RunInfo& info) {
    const Section measures = root.section("measures");
    read_rules(measures, info.rules);
    if (measures.has("by")) {
        info.conditions = measures.texts("by");
        std::erase_if(info.conditions, [&](const std::string& name) {
            const bool unknown = !holds(info.factors, name);
            if (unknown && factors == Factors::own) {
                measures.fail("by", fmt::format("no factor is named '{}'; {}", name,
                                                suggestion(name, info.factors)));
            }
            if (unknown) {
                info.notes.push_back(fmt::format(
                    "The summary is not split by {}, as the trials have no such factor.", name));
            }
            return unknown;
        });
    }
    read_report_plan(root, factors, info);
    const Section report = root.section("report");
    const bool compares = !read_comparison_observers(root).empty();
    for (const std::string& setting : report.texts("compare_settings")) {
        const std::string key = parse_assignment(setting).value_or(Assignment{}).key;
        if (key.empty() || key == "observer.model" || key.starts_with("fit") ||
            key.starts_with("report.compare")) {
            report.fail("compare_settings",
                        fmt::format("'{}' has no effect; allowed: KEY=VALUE for the runs of the "
                                    "observers that compare_with names",
                                    setting));
        }
    }
    if (!compares) {
        report.discount({"compare_settings"}, "compare_with names no other observer");
    }
    read_fit(root);
    read_validation(root);
    if (root.has("data")) {
        data_table(root).text("folder");
    }
    root.keep(std::to_array<std::string_view>({"data"}));  // import_study() reads the rest
}

FitSettings read_fit(const Section& root) {
    const Section fit = root.section("fit").allow(
        {"score", "saccades", "apart", "informs", "folds_by", "tracker_error"});
    const auto parameters = [&](std::string_view key) {
        Names names = fit.texts(key);
        for (const std::string& name : names) {
            if (std::ranges::none_of(observer_names(), [&](const std::string& observer) {
                    return ParameterSet(find_observer(observer).parameters).has(name);
                })) {
                fit.fail(key,
                         fmt::format(
                             "no observer has a parameter '{}'; `looknext list MODEL` shows them",
                             name));
            }
        }
        return names;
    };
    return {word_or_empty(fit, "score", {"both", "landings", "items", "latency_and_items"}),
            word_or_empty(fit, "saccades", {"primary", "all"}),
            parameters("apart"),
            parameters("informs"),
            fit.has("folds_by") ? fit.text("folds_by") : "",
            fit.flag("tracker_error", false)};
}

std::vector<std::string> read_comparison_observers(const Section& root) {
    const Section report = root.section("report");
    std::vector<std::string> names = report.texts("compare_with");
    for (const std::string& name : names) {
        report.blame("compare_with", [&] { find_observer(name); });
        if (std::ranges::count(names, name) > 1) {
            report.fail("compare_with", fmt::format("'{}' is named twice", name));
        }
    }
    return names;
}

Validation read_validation(const Section& root) {
    const Section table =
        root.section("validate")
            .allow({"subjects", "repeat_people", "max_trials", "half", "least_bits"});
    Validation settings{.repeats_people = table.flag("repeat_people", false),
                        .half = word_or_empty(table, "half", {"fitted", "held_out"})};
    if (table.has("subjects")) {
        settings.subjects = table.integer("subjects", {2, max_subjects});
    }
    if (table.has("max_trials")) {
        settings.max_trials = table.integer("max_trials", {1, max_trials});
    }
    if (table.has("least_bits")) {
        settings.least_bits = table.number("least_bits", {0, 100});
    }
    for (const char* key : {"repeat_people", "max_trials", "half", "least_bits"}) {
        if (table.has(key) && !root.has("data")) {
            table.fail(key, "this has no effect: the study has no table [data]");
        }
    }
    return settings;
}

Section data_table(const Section& root) {
    if (!root.has("data")) {
        root.fail("", "the study has no table [data], so it names no data set");
    }
    return root.section("data").allow(
        {"folder", "files", "where", "map", "log", "log_key", "items", "item", "set", "assume",
         "start_at_center", "pixels_per_degree", "min_fixation_ms", "half", "max_trials"});
}

}  // namespace looknext

#include <algorithm>

#include "core/json.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "data/csv_line.hpp"
#include "experiments/power/power.hpp"
#include "experiments/power/subject_pool.hpp"
#include "report/page.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr double usual_goal = 0.8;
constexpr std::string_view caveat =
    "This holds only as far as the virtual population resembles people: in the size of the effect, "
    "and in how much it varies between subjects and between trials.";

std::string subjects_label(const PowerResult& result) {
    return result.groups > 1 ? "subjects per group" : "subjects";
}

std::string describe_test(const PowerResult& result) {
    const PowerRequest& request = result.request;
    std::string text = request.trend
                           ? fmt::format("The slope of {} over {} = {}", request.measure,
                                         request.factor, join(request.levels, ", "))
                           : fmt::format("{} at {} = {} minus that at {}", request.measure,
                                         request.factor, request.levels[1], request.levels[0]);
    for (const auto& [factor, levels] : request.crossed) {
        text += fmt::format("; this at {} = {} minus this at {}", factor, levels[1], levels[0]);
    }
    for (const auto& [factor, level] : request.where) {
        text += fmt::format(", where {} = {}", factor, level);
    }
    text += fmt::format(": {} (95% interval {} to {}).\n", brief_number(result.effect),
                        brief_number(result.effect_interval.low),
                        brief_number(result.effect_interval.high));
    if (request.effect) {
        text +=
            fmt::format("The power is for an effect of {} instead, with the model's variability.\n",
                        *request.effect);
    }
    return text + fmt::format("Tested {}, two-sided, at alpha = {}.",
                              result.between_subjects ? "between subjects by Welch's t"
                              : result.mixed
                                  ? "by Welch's t between groups, on each subject's own effect"
                                  : "within subjects by Student's t",
                              request.alpha);
}

// Empty if no such parameter was found.
std::string describe_unfitted(const PowerResult& result) {
    Names names;
    std::string settings;
    for (const UnfittedSpread& unfitted : result.unfitted) {
        names.push_back(unfitted.parameter);
        settings +=
            fmt::format(" --set observer.spread.{}={:.3g}", unfitted.parameter, unfitted.spread);
    }
    return names.empty()
               ? ""
               : fmt::format(
                     "The effect rests on {}, whose spread between people was never fitted.\n"
                     "The virtual subjects do not differ in that, so the power is too high, and "
                     "the numbers of subjects are lower bounds.\n"
                     "The last row assumes a spread. Fit one to pilot data, or state your own, as "
                     "in\n {}",
                     listed(names), settings);
}

// The points with one number of repeats.
std::vector<std::span<const PowerPoint>> curves_of(const PowerResult& result) {
    const std::size_t length = result.request.subjects.size();
    std::vector<std::span<const PowerPoint>> curves;
    for (std::size_t first = 0; first < result.points.size(); first += length) {
        curves.push_back(std::span(result.points).subspan(first, length));
    }
    return curves;
}

std::string trials_label(const PowerPoint& point) {
    return fmt::format("{} trials ({} repeat{})", point.trials, point.repeats,
                       point.repeats == 1 ? "" : "s");
}

std::string fewest_subjects(std::span<const PowerPoint> curve, double (*power)(const PowerPoint&),
                            bool is_bound) {
    const auto enough = std::ranges::find_if(
        curve, [&](const PowerPoint& point) { return power(point) >= usual_goal; });
    return enough == curve.end()
               ? fmt::format("more than {}", curve.back().subjects)
               : fmt::format("{}{}", is_bound ? "at least " : "", enough->subjects);
}

Table grid_of(const PowerResult& result) {
    Names columns{subjects_label(result)};
    Names fewest{fmt::format("fewest for {:.0f}%", 100 * usual_goal)};
    Names with_spread{"at a 25% spread"};
    for (const auto curve : curves_of(result)) {
        columns.push_back(trials_label(curve[0]));
        fewest.push_back(fewest_subjects(
            curve, [](const PowerPoint& point) { return point.power.value; },
            !result.unfitted.empty()));
        with_spread.push_back(fewest_subjects(
            curve, [](const PowerPoint& point) { return point.power_with_spread; }, false));
    }
    Table grid(columns);
    for (std::size_t i = 0; i < result.request.subjects.size(); ++i) {
        Table::Row row{std::to_string(result.request.subjects[i])};
        for (const auto curve : curves_of(result)) {
            const auto [value, interval] = curve[i].power;
            row.emplace_back(fmt::format("{:.1f}% ({:.1f} to {:.1f})", 100 * value,
                                         100 * interval.low, 100 * interval.high));
        }
        grid.add(row);
    }
    grid.add(fewest, {});
    if (!result.unfitted.empty()) {
        grid.add(with_spread, {});
    }
    return grid;
}

Plot plot_of(const PowerResult& result) {
    Plot plot{.title = fmt::format("{} by {}", result.request.measure,
                                   join(tested_factors(result.request), " × ")),
              .x = {.label = "Number of " + subjects_label(result)},
              .y = {.label = "Power",
                    .range = Interval{0, 1.02},
                    .guides = {result.request.alpha, usual_goal}},
              .stamp = "simulated",
              .height_px = 380};
    for (const auto curve : curves_of(result)) {
        Series series{.label = trials_label(curve[0])};
        for (const PowerPoint& point : curve) {
            series.x.push_back(static_cast<double>(point.subjects));
            series.y.push_back(point.power.value);
            series.low.push_back(point.power.interval.low);
            series.high.push_back(point.power.interval.high);
        }
        series.color = static_cast<int>(plot.series.size());
        plot.series.push_back(std::move(series));
    }
    const auto curves = curves_of(result);
    for (std::size_t i = 0; !result.unfitted.empty() && i < curves.size(); ++i) {
        Series series{.mark = Mark::dashed,
                      .x = plot.series[i].x,
                      .color = static_cast<int>(i),
                      .name = plot.series[i].label + ", with the assumed spread"};
        std::ranges::transform(curves[i], std::back_inserter(series.y),
                               &PowerPoint::power_with_spread);
        plot.series.push_back(std::move(series));
    }
    if (!result.unfitted.empty()) {
        plot.series.push_back(
            {.label = "with the assumed spread", .mark = Mark::dashed, .color = Series::black});
    }
    return plot;
}

std::string json_of(const PowerResult& result) {
    const PowerRequest& request = result.request;
    OrderedJson crossed = OrderedJson::array();
    for (const auto& [factor, levels] : request.crossed) {
        crossed.push_back({{"factor", factor}, {"levels", levels}});
    }
    OrderedJson unfitted = OrderedJson::object();
    for (const UnfittedSpread& one : result.unfitted) {
        unfitted[one.parameter] = one.spread;
    }
    const OrderedJson json{
        {"caveat", caveat},
        {"factor", request.factor},
        {"measure", request.measure},
        {"test", request.trend ? "trend" : "contrast"},
        {"version", product_version()},
        {"format", power_format},
        {"simulated", true},
        {"levels", request.levels},
        {"where", request.where},
        {"between_subjects", result.between_subjects},
        {"alpha", request.alpha},
        {"effect", result.effect},
        {"crossed", crossed},
        {"stated_effect", request.effect ? OrderedJson(*request.effect) : OrderedJson()},
        {"assumed_spreads", unfitted},
        {"notes", result.info.notes},
        {"input_hashes", result.info.input_hashes},
        {"experiment", parse_json<OrderedJson>(result.info.experiment_json)}};
    return json_text(json) + '\n';
}

}  // namespace

Table PowerResult::table() const {
    Table rows({"subjects", "repeats", "trials", "power", "ci_low", "ci_high", "power_with_spread"},
               Table::Precision::six_decimals);
    for (const auto& [subjects, repeats, trials, power, with_spread] : points) {
        rows.add({subjects, repeats, trials, rounded(power.value, 4),
                  rounded(power.interval.low, 4), rounded(power.interval.high, 4),
                  rounded(with_spread, 4)});
    }
    return rows;
}

Report report_on(const PowerResult& result) {
    const std::string banner =
        fmt::format("SIMULATED data: a pool of {} virtual subjects, observer {}, seed {}",
                    result.simulated_subjects, result.info.source, *result.info.seed);
    const Table table = grid_of(result);
    std::string warnings = fmt::format("{}\n", caveat);
    Page page("Power of " + result.info.name);
    page.banner(banner);
    page.paragraph(describe_test(result));
    std::string unfitted = describe_unfitted(result);
    if (!unfitted.empty()) {
        page.warning(unfitted);
        unfitted += "\n\n";
    }
    page.warning(caveat);
    for (const std::string& note : result.info.notes) {
        page.warning("Note: " + note);
        warnings += "Note: " + note + '\n';
    }
    page.figure(
        "power", plot_of(result),
        {fmt::format(
            "The share of simulated experiments that find the effect, with 95% intervals for the "
            "error of the simulation. The lines mark alpha and {:.0f}%.",
            100 * usual_goal)});
    page.table(table);
    Report report{fmt::format("{}\n\n{}\n\n{}Power, with 95% intervals:\n{}\n{}", banner,
                              describe_test(result), unfitted, plain_text(table), warnings),
                  {{"power.json", json_of(result)}, {"power.csv", csv_text(result.table())}}};
    page.add_files(report.files);
    return report;
}

}  // namespace looknext

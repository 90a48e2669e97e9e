#include "report/curves.hpp"

#include <algorithm>

#include "analysis/cautions.hpp"
#include "analysis/measures/time_course.hpp"
#include "analysis/measures/within_subjects.hpp"
#include "analysis/parallel.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

Curves smooth_curves(const MeasureTable& table, const FigurePlan& plan, std::string label) {
    const std::vector<TrialGroup> groups = table.groups(plan.by, plan.where);
    Curves curves{.label = std::move(label), .kernel_sd_ms = kernel_sd_ms(groups)};
    const Measure measure = measure_named(plan.measure);
    std::vector<std::vector<TimePoint>> courses(groups.size());
    for_each_index(groups.size(), [&](std::size_t i) {
        courses[i] = time_course(measure, groups[i], curves.kernel_sd_ms);
    });
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (const TimePoint& point : courses[i]) {
            curves.cells.push_back({concat(groups[i].levels, {format_number(point.latency_ms)})});
            curves.smoothed.push_back(point.estimate);
        }
    }
    return curves;
}

}  // namespace

LevelSet levels_in(const Curves& curves, std::size_t part) {
    LevelSet levels;
    for (const SubjectValues& cell : curves.cells) {
        levels.add(cell.levels.at(part));
    }
    return levels;
}

Curves curves_of(const MeasureTable& table, const FigurePlan& plan, std::string label) {
    Names by = concat(plan.by, {plan.x});
    std::erase(by, "");
    Curves curves = plan.x == smooth_latency
                        ? smooth_curves(table, plan, std::move(label))
                        : Curves{std::move(label), table.measure(plan.measure, by, plan.where)};
    for (SubjectValues& cell : curves.cells) {
        if (plan.x.empty()) {
            cell.levels.emplace_back("all trials");
        }
    }
    if (curves.cells.empty()) {
        const auto groups = table.groups({}, plan.where);
        const auto stayed = [](const Record* trial) { return trial->no_saccade == 1; };
        curves.absence =
            groups.empty()                                  ? "has no such trials"
            : std::ranges::all_of(groups[0].trials, stayed) ? "made no saccades"
            : plan.x == smooth_latency
                ? "has too few trials with this measure and a latency"
                : "has no trials with this measure" + hint_at_labels(plan.measure, table.labels());
    }
    return curves;
}

Levels series_named(const ReferenceCurve& reference, const Curves& curves) {
    Levels levels = reference.series;
    for (std::size_t part = 0;
         !curves.cells.empty() && part < std::min(levels.size(), curves.cells[0].levels.size());
         ++part) {
        levels[part] = levels_in(curves, part)
                           .find(levels[part], "a figure's curve of people")
                           .value_or(levels[part]);
    }
    return levels;
}

std::string error_bars_for(const FigurePlan& plan, std::span<const Curves> sources) {
    const std::string& asked = plan.style.error_bars;
    // The points of a curve such as the deciles are no conditions.
    const bool suits = sources.size() == 1 && plan.references.empty() &&
                       curve_of(plan.measure, concat({plan.x}, plan.by)) == nullptr;
    if (asked == "within" || (asked.empty() && suits)) {
        return within_subject_estimates(sources[0].cells) ? "within" : "between";
    }
    return asked.empty() ? "between" : asked;
}

}  // namespace looknext

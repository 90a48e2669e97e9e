#include "io/readers/gaze_table.hpp"

namespace looknext {
namespace {

void note_centered_start(GazeTable& table, const PointField& start) {
    if (!start) {
        table.context.note("the table has no start positions, so trials start at the centre");
    }
}

std::vector<double> times_ms(const RowReader& row, const Field& field) {
    std::vector<double> times = field ? row.numbers(*field.column) : std::vector<double>{};
    for (double& time : times) {
        time *= field.scale;
    }
    return times;
}

}  // namespace

void read_first_saccades(GazeTable& table) {
    const PointField start = table.fields.point("start_");
    const PointField landing = table.fields.point("landing_");
    const Field item = table.fields.plain("landing_item");
    const Field latency = table.fields.time("latency");
    const Field duration = table.fields.time("duration");
    const Field peak_velocity = table.fields.plain("peak_velocity_dps");
    const Field blink = table.fields.plain("blink");
    table.settle_variables();
    note_centered_start(table, start);
    const RowReader& row = table.rows;
    while (table.rows.next()) {
        RecordedTrial trial = table.begin_trial();
        trial.clock.keep_from_ms = -infinity;
        const Saccade saccade{start ? start.read(row) : PointDeg{},
                              landing.read(row),
                              latency.read(row),
                              duration.read(row),
                              peak_velocity.read(row),
                              parse_truth(blink.text(row)).value_or(false)};
        if (is_lost(saccade.end) && std::isnan(saccade.onset_ms)) {
            table.context.read.add("rows without a saccade");
            trial.fixations = {{saccade.start}};
            trial.start_is_implied = true;
        } else {
            table.context.read.add("saccades");
            trial.saccades = {saccade};
            trial.lacks_fixations = true;
            if (item && !landing) {
                trial.landing_item = parse_ordinal(item.text(row)).value_or(0);
            }
        }
        table.context.add(std::move(trial));
    }
}

void read_visited_items(GazeTable& table) {
    const Field items = table.fields.plain("fixated_pos");
    const Field enter = table.fields.time("enter");
    const Field leave = table.fields.time("leave");
    const PointField start = table.fields.point("start_");
    table.settle_variables();
    note_centered_start(table, start);
    const RowReader& row = table.rows;
    while (table.rows.next()) {
        RecordedTrial trial = table.begin_trial();
        trial.clock.keep_from_ms = -infinity;
        trial.lacks_saccades = trial.start_is_implied = true;
        trial.fixations = {{start ? start.read(row) : PointDeg{}}};
        const std::vector<double> visited = row.numbers(*items.column);
        std::vector<double> enter_ms = times_ms(row, enter);
        const std::vector<double> leave_ms = times_ms(row, leave);
        if (enter && enter_ms.size() != visited.size()) {
            throw row.error(*enter.column, fmt::format("one time is needed for each of {} visits",
                                                       visited.size()));
        }
        enter_ms.resize(visited.size() + 1, missing);
        // Some visits have no end, so each time of leaving goes to the visit that it falls in.
        auto left = leave_ms.begin();
        for (std::size_t visit = 0; visit < visited.size(); ++visit) {
            const double item = visited[visit];
            if (!(item >= 1 && item <= 1e9) || item != std::floor(item)) {
                throw row.error(*items.column, "item numbers from 1 are needed");
            }
            const bool ends = left != leave_ms.end() && !(*left > enter_ms[visit + 1]);
            trial.visited_items.push_back(static_cast<int>(item));
            trial.fixations.push_back(
                {{}, enter_ms[visit], ends ? *left++ - enter_ms[visit] : missing});
        }
        table.context.read.add("visits", visited.size());
        table.context.dropped.add("times of leaving that fit no visit", leave_ms.end() - left);
        table.context.add(std::move(trial));
    }
}

}  // namespace looknext

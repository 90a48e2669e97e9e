#include <algorithm>
#include <functional>

#include "io/readers/row_groups.hpp"

namespace looknext {
namespace {

/// Calls `add_row` for each row with its trial, and `finish` for each whole trial.
void for_each_trial(GazeTable& table, const Field& index, const Field& time,
                    const std::function<void(RecordedTrial&)>& add_row,
                    const std::function<void(RecordedTrial&)>& finish) {
    std::optional<RecordedTrial> trial;
    const auto close = [&] {
        if (trial) {
            finish(*trial);
            table.context.add(std::move(*trial));
        }
    };
    for (RowGroups rows(table, index, time); rows.next();) {
        if (rows.begins_trial()) {
            close();
            trial = table.begin_trial();
        }
        add_row(*trial);
    }
    close();
}

/// What a fixation report says about the saccade before or after each fixation.
struct AdjacentSaccade {
    Field blink;
    Field peak_velocity;

    AdjacentSaccade(Fields& fields, const std::string& prefix)
        : blink(fields.plain(prefix + "CONTAINS_BLINK")),
          peak_velocity(fields.plain(prefix + "PEAK_VELOCITY")) {}

    void describe(Saccade& saccade, const RowReader& row) const {
        saccade.blink = saccade.blink || parse_truth(blink.text(row)).value_or(false);
        if (peak_velocity) {
            saccade.peak_velocity_dps = peak_velocity.read(row);
        }
    }
};

}  // namespace

void read_fixations(GazeTable& table) {
    Fields& fields = table.fields;
    const PointField position = fields.point("", "CURRENT_FIX");
    const Field onset = fields.time("onset", {"CURRENT_FIX_START", "start_ms"});
    const Field end = fields.time("end", {"CURRENT_FIX_END", "offset_ms"});
    const Field duration = fields.time("duration", {"CURRENT_FIX_DURATION"});
    const Field index = fields.plain("fixation", {"CURRENT_FIX_INDEX"});
    const Field valid =
        fields.maker().column_for("valid", table.rows) ? fields.plain("valid") : Field{};
    const AdjacentSaccade previous(fields, "PREVIOUS_SAC_");
    const AdjacentSaccade next(fields, "NEXT_SAC_");
    const bool tells_saccades =
        previous.blink || previous.peak_velocity || next.blink || next.peak_velocity;
    if (index && fields.has("item")) {
        fields.plain("item");  // in our own fixations.csv, the item that was looked at
    }
    table.settle_variables();
    if (!onset && !(end && duration)) {
        table.context.note("the table has no fixation onsets, so latencies are not known");
    }
    const RowReader& row = table.rows;
    std::vector<Saccade> details;  // of the saccade after each fixation
    double last_index = missing;
    const auto add_row = [&](RecordedTrial& trial) {
        if (valid.read(row) == 0) {
            table.context.dropped.add("rows that the tracker marks as not valid");
            return;
        }
        const double onset_ms = onset ? onset.read(row) : end.read(row) - duration.read(row);
        const Fixation fixation{position.read(row), onset_ms,
                                duration ? duration.read(row) : end.read(row) - onset_ms};
        if (fixation.duration_ms < 0) {
            throw row.error(*(duration ? duration : end).column,
                            "a fixation cannot end before it begins");
        }
        // Some programs write a fixation again for each sample, frame or area. The last row holds.
        if (std::exchange(last_index, index.read(row)) == index.read(row) &&
            !trial.fixations.empty() && !is_lost(fixation.position)) {
            trial.fixations.back() = fixation;
            return;
        }
        table.context.read.add("fixations");
        if (is_lost(fixation.position)) {
            table.context.dropped.add("fixations without a position");
            last_index = missing;
            return;
        }
        if (!details.empty()) {
            previous.describe(details.back(), row);
        }
        next.describe(details.emplace_back(), row);
        trial.fixations.push_back(fixation);
    };
    for_each_trial(table, index, onset ? onset : end, add_row, [&](RecordedTrial& trial) {
        const auto timed = std::ranges::find_if(trial.fixations, [](const Fixation& fixation) {
            return !std::isnan(fixation.onset_ms);
        });
        if (fields.maker().has_own_clock && timed != trial.fixations.end()) {
            trial.clock.start_ms = timed->onset_ms;
        }
        trial.lacks_saccades = !tells_saccades;
        trial.saccades = saccades_of(trial);
        for (std::size_t i = 0; i < trial.saccades.size(); ++i) {
            trial.saccades[i].blink = details[i].blink;
            trial.saccades[i].peak_velocity_dps = details[i].peak_velocity_dps;
        }
        details.clear();
    });
}

void read_saccades(GazeTable& table) {
    Fields& fields = table.fields;
    const PointField start = fields.point("start_", "CURRENT_SAC_START");
    const PointField end = fields.point("end_", "CURRENT_SAC_END");
    const Field onset = fields.time("onset", {"CURRENT_SAC_START_TIME"});
    const Field finish = fields.time("end", {"CURRENT_SAC_END_TIME"});
    const Field duration = fields.time("duration", {"CURRENT_SAC_DURATION"});
    const Field index = fields.plain("saccade", {"CURRENT_SAC_INDEX"});
    const Field peak_velocity = fields.plain("peak_velocity_dps", {"CURRENT_SAC_PEAK_VELOCITY"});
    const Field blink = fields.plain("blink", {"CURRENT_SAC_CONTAINS_BLINK"});
    table.settle_variables();
    const RowReader& row = table.rows;
    const auto add_row = [&](RecordedTrial& trial) {
        table.context.read.add("saccades");
        const PointDeg last_landing =
            trial.saccades.empty() ? PointDeg{} : trial.saccades.back().end;
        const Saccade saccade{start ? start.read(row) : last_landing,
                              end.read(row),
                              onset.read(row),
                              duration ? duration.read(row) : finish.read(row) - onset.read(row),
                              peak_velocity.read(row),
                              parse_truth(blink.text(row)).value_or(false)};
        if (is_lost(saccade.start) || is_lost(saccade.end)) {
            table.context.dropped.add("saccades without a start or an end");
        } else {
            trial.saccades.push_back(saccade);
        }
    };
    for_each_trial(table, index, onset, add_row,
                   [](RecordedTrial& trial) { trial.lacks_fixations = true; });
}

}  // namespace looknext

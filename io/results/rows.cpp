#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "analysis/measures/hits.hpp"
#include "analysis/measures/measure.hpp"
#include "analysis/measures/scoring.hpp"
#include "data/csv_line.hpp"
#include "data/pictures.hpp"
#include "io/results/results.hpp"
#include "io/results/tables.hpp"
#include "io/results/writer.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {
namespace {

// The rows are described once, for a CsvLine and for this.
class TableLine {
public:
    explicit TableLine(Table& table) : table_(table) {}

    TableLine& text(std::string_view value) { return add(std::string(value)); }
    TableLine& number(double value) { return add(rounded(value, 6)); }
    TableLine& whole(long value) { return add(value); }
    void end() { table_.add(std::exchange(row_, {})); }

private:
    template <class Value>
    TableLine& add(const Value& value) {
        row_.emplace_back(value);
        return *this;
    }

    Table& table_;
    Table::Row row_;
};

TrialTables empty_tables(const RunInfo& info) {
    const auto table = [](const Names& columns) {
        return Table(concat({"subject", "trial"}, columns), Table::Precision::six_decimals);
    };
    Names columns = concat(info.factors, {"outcome"});
    for (const ScoreColumn& column : score_columns()) {
        columns.push_back(column_of_score(std::string(column.name), info.factors));
    }
    columns.push_back(column_of_score("first_label", info.factors));
    return {
        table(concat(columns, {"correct_given", "scene_id"})),
        table({"fixation", "x_deg", "y_deg", "x_px", "y_px", "onset_ms", "duration_ms", "item"}),
        table({"saccade", "onset_ms", "duration_ms", "start_x_deg", "start_y_deg", "end_x_deg",
               "end_y_deg", "amplitude_deg", "direction_deg", "peak_velocity_dps", "blink"}),
        table({"item", "role", "x_deg", "y_deg", "size_deg", "shape", "color", "orientation_deg",
               "label", "sides", "text"})};
}

/// A start of which nothing was recorded has no row. The first saccade's empty start shows that.
bool lacks_start(const Trial& trial) {
    if (trial.fixations.size() < 2 || trial.saccades.empty()) {
        return false;
    }
    const Fixation& first = trial.fixations[0];
    return std::ranges::all_of(std::array{first.position.x, first.position.y, first.onset_ms,
                                          first.duration_ms, trial.saccades[0].start.x},
                               [](double value) { return std::isnan(value); });
}

template <class Line>
void add_fixations(const Trial& trial, const RunInfo& info, Line line) {
    const Screen& screen = trial.scene ? trial.scene->screen : info.screen;
    long index = lacks_start(trial) ? 1 : 0;
    for (const Fixation& fixation : trial.fixations | std::views::drop(index)) {
        const PointPx pixel = trial.scene || info.screen_known ? screen.to_px(fixation.position)
                                                               : PointPx{missing, missing};
        const Item* item = trial.scene ? item_fixated(*trial.scene, fixation, info.rules) : nullptr;
        line.text(trial.subject).whole(trial.number).whole(index++);
        line.number(fixation.position.x).number(fixation.position.y);
        line.number(rounded(pixel.x, 3)).number(rounded(pixel.y, 3));
        line.number(fixation.onset_ms).number(fixation.duration_ms);
        line.number(item != nullptr ? item->number : missing).end();
    }
}

template <class Line>
void add_saccades(const Trial& trial, Line line) {
    long index = 0;
    for (const Saccade& saccade : trial.saccades) {
        const PointDeg step = saccade.end - saccade.start;
        line.text(trial.subject).whole(trial.number).whole(++index);
        line.number(saccade.onset_ms).number(saccade.duration_ms);
        line.number(saccade.start.x).number(saccade.start.y);
        line.number(saccade.end.x).number(saccade.end.y);
        line.number(length_deg(step)).number(rounded(direction_deg(step), 3));
        line.number(saccade.peak_velocity_dps).whole(saccade.blink).end();
    }
}

template <class Line>
void add_items(const Trial& trial, Line line) {
    for (std::size_t i = 0; trial.scene && i < trial.scene->items.size(); ++i) {
        const Item& item = trial.scene->items[i];
        line.text(trial.subject).whole(trial.number).whole(item.number);
        line.text(role_names()[static_cast<std::size_t>(item.role)]);
        line.number(item.position.x).number(item.position.y).number(item.look.size_deg);
        line.text(shape_names()[static_cast<std::size_t>(item.look.shape)]);
        line.text(format_color(item.look.color))
            .number(rounded(item.look.orientation_deg, 3))
            .text(label_of(item))
            .number(item.look.sides > 0 ? item.look.sides : missing)
            .text(item.look.text)
            .end();
    }
}

template <class Line>
void add_trial(const Trial& trial, const RunInfo& info, const std::string& scene_id, Line line) {
    line.text(trial.subject).whole(trial.number);
    for (const std::string& level : trial.factors) {
        line.text(level);
    }
    line.text(outcome_names()[static_cast<std::size_t>(trial.outcome)]);
    const TrialScore score = score_columns_of(trial, info.rules);
    for (const ScoreColumn& column : score_columns()) {
        line.number(score.*column.field);
    }
    line.text(score.first_label).whole(trial.correct.has_value()).text(scene_id).end();
}

}  // namespace

bool is_reserved_column(std::string_view name) {
    static const Names others =
        concat(empty_tables({}).trials.names(), {"measure", "latency_quantile", "mean", "sd", "sem",
                                                 "ci_low", "ci_high", "subjects", "trials"});
    return (holds(others, name) && !holds(late_columns, name)) || is_reserved_measure(name);
}

std::string_view scene_id_in(std::string_view line) {
    const std::string_view head = line.substr(0, line.find("\","));
    return head.substr(head.rfind('"') + 1);
}

TrialRows table_headers(const RunInfo& info) {
    const auto [trials, fixations, saccades, items] = empty_tables(info);
    return {csv_text(trials), csv_text(fixations), csv_text(saccades), csv_text(items)};
}

TrialRows format_trial(const Trial& trial, const RunInfo& info, const FolderPaths& paths) {
    if (trial.factors.size() != info.factors.size()) {
        throw std::logic_error("a trial needs one value for each factor of the run");
    }
    const Trial stored = as_stored(trial);
    TrialRows rows;
    if (trial.scene) {
        const bool plain = pictures_of(*trial.scene).empty();
        const std::string json =
            plain ? scene_to_json(*trial.scene)
                  : scene_to_json(with_pictures(
                        *trial.scene, [&](const std::string& path) { return paths.stored(path); }));
        rows.scene_id = plain ? scene_id_of(json) : scene_id_of(*trial.scene, info.input_hashes);
        rows.scene = R"({"id":")" + rows.scene_id + R"(","scene":)" + json + "}\n";
    }
    add_trial(stored, info, rows.scene_id, CsvLine(rows.trial));
    add_fixations(stored, info, CsvLine(rows.fixations));
    add_saccades(stored, CsvLine(rows.saccades));
    add_items(stored, CsvLine(rows.items));
    return rows;
}

Table trial_table(const TrialSource& trials, Table TrialTables::* which) {
    Table table = empty_tables(trials.info()).*which;
    const auto reader = trials.read();
    while (std::optional<Trial> trial = reader->next()) {
        if (which == &TrialTables::saccades) {
            add_saccades(*trial, TableLine(table));
            continue;
        }
        trial->scene = reader->scene();
        if (which == &TrialTables::trials) {
            add_trial(*trial, trials.info(), reader->scene_id(), TableLine(table));
        } else if (which == &TrialTables::fixations) {
            add_fixations(*trial, trials.info(), TableLine(table));
        } else {
            add_items(*trial, TableLine(table));
        }
    }
    return table;
}

TrialTables trial_tables(const TrialSource& trials) {
    return {trial_table(trials, &TrialTables::trials), trial_table(trials, &TrialTables::fixations),
            trial_table(trials, &TrialTables::saccades), trial_table(trials, &TrialTables::items)};
}

}  // namespace looknext

#include "io/readers/gaze_table.hpp"

#include <algorithm>
#include <array>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "io/readers/readers.hpp"

namespace looknext {
namespace {

bool is_computed_afresh(std::string_view column) {
    constexpr std::array<std::string_view, 8> measures{
        "amplitude_deg",     "gain",    "direction_deg", "direction_error_deg", "saccades",
        "landing_error_deg", "saccade", "fixations"};
    return holds(measures, lower_case(column)) || column == "TRIAL_LABEL";
}

/// Data Viewer's columns about single events.
bool describes_event(std::string_view column) {
    constexpr std::array<std::string_view, 7> prefixes{
        "current_fix_",  "current_sac_",  "next_fix_",       "next_sac_",
        "previous_fix_", "previous_sac_", "trial_start_time"};
    const std::string name = lower_case(column);
    return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

RowReader open_rows(const std::filesystem::path& file, const ImportOptions& options) {
    return RowReader(file, options.encoding, {}, {options.separator, options.header_line});
}

GazeTable::GazeTable(const std::filesystem::path& file, ImportContext& import)
    : context(import),
      rows(open_rows(file, import.options)),
      fields(rows, import),
      subject(fields.plain("subject", {"RECORDING_SESSION_LABEL", "participant", "subject_nr",
                                       "subject_id", "participant_id", "subj"})),
      label(fields.plain("trial", {"TRIAL_INDEX", "TRIAL_LABEL"})),
      file_subject_(import.subject_of(file)),
      start_{fields.maker().column_for("zero_ms", rows)} {
    const ImportOptions& options = context.options;
    if (const auto column = rows.find(options.onset)) {
        onset_ = {column, rows.unit(*column) == "s" || lower_case(options.onset).ends_with("_s")
                              ? 1000.0
                              : 1.0};
        fields.pass_over([&](std::string_view name) { return name == rows.columns()[*column]; });
    }
    if (!subject && options.subject.empty() && options.file_pattern.empty()) {
        context.note(
            "a table without a subject column is one subject, named after its file; "
            "--map subject=COLUMN names the column");
    }
    context.note(fields.maker().cautions);
}

void GazeTable::settle_variables() {
    fields.pass_over(is_computed_afresh);
    context.pass_over_columns(fields.pass_over([&](std::string_view name) {
        return describes_event(name) || fields.maker().passes_over(name);
    }));
    variable_columns = fields.unclaimed();
}

std::string GazeTable::subject_of_row() const {
    if (!subject) {
        return file_subject_;
    }
    std::string name = subject.text(rows);
    if (name.empty()) {
        throw rows.error(*subject.column, "every row needs its subject");
    }
    // A spreadsheet or pandas may have turned 12 into 12.0.
    return parse_ordinal(name) ? as_level(std::move(name)) : name;
}

RecordedTrial GazeTable::begin_trial() const {
    RecordedTrial trial;
    trial.subject = subject_of_row();
    trial.label = label.text(rows);
    trial.origin = fmt::format("{}:{}", rows.file_name(), rows.line());
    trial.clock.start_ms = start_ ? start_.read(rows) : 0;
    if (onset_) {
        trial.clock.onset_ms = onset_.read(rows);
    }
    for (const std::size_t column : variable_columns) {
        trial.variables.append(rows.columns()[column],
                               rows.raw(column) == "." ? "" : rows.text(column));
    }
    return trial;
}

void read_gaze_table(const std::filesystem::path& file, ImportContext& context) {
    GazeTable table(file, context);
    const std::size_t samples_before = context.read.of("samples");
    const auto has_point = [&](std::string_view prefix) { return table.fields.has_point(prefix); };
    if (has_point("landing_") || table.fields.has("landing_item")) {
        read_first_saccades(table);
    } else if (table.fields.has("fixated_pos")) {
        read_visited_items(table);
    } else if (const Field time = has_point("") ? sample_times(file, table) : Field{}) {
        read_samples(table, time);
    } else if (has_point("") || table.rows.find("CURRENT_FIX_X")) {
        read_fixations(table);
    } else if (has_point("end_") || table.rows.find("CURRENT_SAC_END_X")) {
        read_saccades(table);
    } else if (table.fields.has("latency_ms") || table.fields.has("latency_s")) {
        context.note(
            "the table has latencies but no landing positions; --map "
            "landing_x_deg=COLUMN names such a column");
        read_first_saccades(table);
    } else if (context.options.experiment &&
               (table.fields.has("rt_ms") || table.fields.has("rt_s"))) {
        context.note("the table has responses but no gaze");
        read_first_saccades(table);
    } else {
        throw InputError(
            "{}: no column holds gaze positions. A Data Viewer report needs CURRENT_FIX_X and "
            "CURRENT_FIX_Y. In another table, name the columns with --map x_px=COLUMN --map "
            "y_px=COLUMN for fixations and samples, or --map landing_x_deg=COLUMN for first "
            "saccades (each in "
            "_px or _deg); columns x and y need --units. Its columns are: {}",
            file.string(), join(table.rows.columns(), ", ").substr(0, 1000));
    }
    const ImportOptions& options = context.options;
    if (context.read.of("samples") == samples_before &&
        (options.detect_events || !(options.trial_start + options.trial_end).empty())) {
        context.note(
            "--detect-events, --trial-start and --trial-end are for recordings, and a table of "
            "events is taken as it is");
    }
    context.note(table.rows.notes());
}

}  // namespace looknext

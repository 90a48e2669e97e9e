#include <algorithm>

#include "core/text.hpp"
#include "io/readers/gaze_table.hpp"
#include "io/readers/readers.hpp"
#include "io/readers/shown_screen.hpp"
#include "io/readers/tobii_columns.hpp"
#include "io/recording/markers.hpp"
#include "io/recording/recording.hpp"

namespace looknext {
namespace {

class TobiiReader {
public:
    TobiiReader(const std::filesystem::path& file, ImportContext& context)
        : file_(file),
          context_(context),
          options_(context.options),
          row_(open_rows(file, options_)),
          columns_(row_, options_),
          recording_(file, context) {
        if (options_.ms_per_time_unit) {
            columns_.time.scale = *options_.ms_per_time_unit;
        } else if (!columns_.states_time_unit) {
            columns_.time.scale = tobii_ms_per_time_unit(file, options_);
            context.note(fmt::format("the timestamps state no unit; by their steps they are {}",
                                     columns_.time.scale == 1 ? "ms" : "microseconds"));
        }
        if (!(options_.trial_start + options_.trial_end).empty()) {
            row_.require("Event", "the markers that the options name");
        }
        recording_.has_markers = static_cast<bool>(columns_.event);
        recording_.events.bridges_fixations = !columns_.gives_samples;
    }
    void read();

private:
    /// Consecutive rows of one of the export's events.
    struct Run {
        std::string type;
        std::string index;
        /// Of a fixation, with the duration that the export states.
        Fixation event;
        /// Rows before it are not in the export, so it may have begun earlier.
        bool follows_gap = false;
    };

    /// Whether the cell differs from `last`, which it then replaces.
    bool changes(const Field& field, std::string& last) const {
        if (!field || row_.raw(*field.column) == last) {
            return false;
        }
        last = row_.raw(*field.column);
        return true;
    }
    void follow_recordings();
    void read_marker(double time_ms);
    void follow_stimuli(double time_ms);
    Recording::Facts facts(double time_ms);
    bool follow_clock(double time_ms);
    void follow_events(double time_ms, bool after_gap);
    void close_run();
    const GazeFrame& frame();

    std::filesystem::path file_;
    ImportContext& context_;
    const ImportOptions& options_;
    RowReader row_;
    TobiiColumns columns_;
    Recording recording_;
    std::optional<GazeFrame> frame_;
    std::string participant_;
    std::string recording_name_;
    std::optional<std::string> stimulus_;
    /// The row of a marker may leave the trial's columns empty, so the next row of gaze gives them.
    bool awaits_facts_ = false;
    std::optional<Run> run_;
    double last_sample_ms_ = missing;
    double period_ms_ = 0;
};

const GazeFrame& TobiiReader::frame() {
    if (!frame_) {
        Geometry stated;
        const double width = columns_.screen_width.read(row_);
        const double height = columns_.screen_height.read(row_);
        if (!std::isnan(width + height)) {
            stated.pixels = stated_pixels(row_.file_name(), width, height);
        }
        frame_ = context_.frame(context_.screen(row_.file_name(), stated));
    }
    return *frame_;
}

Recording::Facts TobiiReader::facts(double time_ms) {
    auto trial = std::make_shared<RecordedTrial>();
    trial->origin = fmt::format("{}:{}", row_.file_name(), row_.line());
    trial->clock.start_ms = time_ms;
    for (const auto& [name, field] : {std::pair{"recording", columns_.recording},
                                      {"stimulus", columns_.stimulus},
                                      {"media", columns_.media}}) {
        if (field) {
            trial->variables.append(name, field.text(row_));
        }
    }
    const auto add_column = [&](const std::string& name) {
        if (const auto column = row_.find(name)) {
            trial->variables.set(row_.columns()[*column], row_.text(*column));
        }
    };
    std::ranges::for_each(options_.mappings, add_column, &ColumnMapping::column);
    std::ranges::for_each(options_.filters, add_column, &RowFilter::column);
    add_column(options_.onset);
    add_column(options_.onset_delay);
    if (!options_.pictures.empty() && !columns_.media.text(row_).empty()) {
        ShownScreen shown(context_, file_, frame());
        const PointPx corner{columns_.media_x.read(row_), columns_.media_y.read(row_)};
        const bool is_placed = !std::isnan(corner.x + corner.y);
        shown.add_picture(columns_.media.text(row_),
                          is_placed ? corner : frame().screen().to_px({}), !is_placed,
                          {columns_.media_width.read(row_), columns_.media_height.read(row_)});
        trial->scene = shown.scene();
    }
    return trial;
}

void TobiiReader::follow_recordings() {
    const bool has_new_name = changes(columns_.recording, recording_name_);
    if (changes(columns_.participant, participant_) || has_new_name) {
        close_run();
        recording_.release_all();
        recording_.subject =
            participant_.empty() ? context_.subject_of(file_) : columns_.participant.text(row_);
        stimulus_.reset();
        frame_.reset();
        last_sample_ms_ = missing;
    }
}

void TobiiReader::read_marker(double time_ms) {
    for (const Field& field : {columns_.event, columns_.event_value}) {
        if (field && !row_.raw(*field.column).empty()) {
            const std::string text = field.text(row_);
            const bool opens = after_marker(text, options_.trial_start).has_value();
            recording_.add_message(time_ms, text, row_.line());
            awaits_facts_ = awaits_facts_ || (options_.onset.empty() || !recording_.has_markers
                                                  ? opens
                                                  : !options_.trial_start.empty() &&
                                                        delay_if_onset(text, options_.onset));
        }
    }
}

void TobiiReader::follow_stimuli(double time_ms) {
    if (std::exchange(awaits_facts_, false)) {
        recording_.add_facts(facts(time_ms));
    }
    const std::string_view stimulus =
        columns_.stimulus ? std::string_view(row_.raw(*columns_.stimulus.column)) : "the recording";
    if (stimulus_ && (stimulus == *stimulus_ || same_name(stimulus, *stimulus_))) {
        return;
    }
    stimulus_ = stimulus;
    if (stimulus.empty() || same_name(stimulus, "Eyetracker Calibration")) {
        recording_.close_section(time_ms);
    } else if (options_.trial_start.empty()) {
        recording_.open_section(time_ms, facts(time_ms));
    }
}

// A duration covers the whole fixation, also where the export has only some of its rows.
void TobiiReader::close_run() {
    if (!run_) {
        return;
    }
    Fixation event = run_->event;
    const double seen_ms = last_sample_ms_ + period_ms_ - event.onset_ms;
    if (same_name(run_->type, "Fixation")) {
        if (std::isnan(event.duration_ms)) {
            event.duration_ms = seen_ms;
        } else if (run_->follows_gap && event.duration_ms > seen_ms + period_ms_) {
            event.onset_ms -= event.duration_ms - seen_ms;
        }
        recording_.events.add(event);
    } else if (same_name(run_->type, "EyesNotFound")) {
        recording_.events.add_blink(event.onset_ms, seen_ms);
    }
    context_.read.add("saccades", same_name(run_->type, "Saccade") ? 1 : 0);
    run_.reset();
}

void TobiiReader::follow_events(double time_ms, bool after_gap) {
    const std::string& type = row_.raw(*columns_.type.column);
    const std::string_view index =
        columns_.index ? std::string_view(row_.raw(*columns_.index.column)) : "";
    if (run_ && same_name(type, run_->type) && index == run_->index &&
        (columns_.index || !after_gap)) {
        return;
    }
    close_run();
    if (after_gap) {
        recording_.events.pause();
    }
    run_ = {type, std::string(index), {{}, time_ms}, after_gap};
    if (same_name(type, "Fixation")) {
        const PointPx at = columns_.position(row_);
        run_->event = {frame().gaze(at.x, at.y), time_ms, columns_.duration.read(row_)};
    }
}

/// Whether rows are missing before this one.
bool TobiiReader::follow_clock(double time_ms) {
    constexpr double shortest_period_ms = 0.1;
    constexpr double longest_period_ms = 100;
    const double step_ms = time_ms - last_sample_ms_;
    if (period_ms_ == 0 && step_ms > 0 && step_ms < shortest_period_ms) {
        throw row_.error(*columns_.time.column,
                         "no tracker samples this fast; the timestamps have thousands marks or "
                         "another unit (--time-unit)");
    }
    if (step_ms < -longest_period_ms) {
        close_run();
        recording_.release_all();
        stimulus_.reset();
    }
    const bool is_gap = !(std::abs(step_ms) <= longest_period_ms);
    period_ms_ = step_ms > 0 && !is_gap ? step_ms : period_ms_;
    return is_gap;
}

void TobiiReader::read() {
    std::size_t rows = 0;
    for (; row_.next(); ++rows) {
        const double time_ms = columns_.time.read(row_);
        if (std::isnan(time_ms)) {
            context_.dropped.add("rows without a timestamp");
            continue;
        }
        follow_recordings();
        read_marker(time_ms);
        if (!columns_.is_gaze(row_)) {
            context_.dropped.add(
                "rows of other sensors",
                columns_.event && !row_.raw(*columns_.event.column).empty() ? 0 : 1);
            continue;
        }
        const bool after_gap = follow_clock(time_ms);
        follow_stimuli(time_ms);
        if (columns_.gives_samples) {
            const PointPx at = columns_.position(row_);
            recording_.samples.add(time_ms, frame().sample(at.x, at.y));
        } else {
            follow_events(time_ms, after_gap);
        }
        last_sample_ms_ = time_ms;
        recording_.release_some();
    }
    close_run();
    context_.read.add("rows", rows);
    recording_.conclude();
    context_.note(row_.notes());
}

}  // namespace

void read_tobii(const std::filesystem::path& file, ImportContext& context) {
    TobiiReader(file, context).read();
}

}  // namespace looknext

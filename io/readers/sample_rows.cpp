#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "io/readers/row_groups.hpp"
#include "io/recording/recording.hpp"

namespace looknext {
namespace {

std::vector<double> first_times(const std::filesystem::path& file, std::size_t column,
                                bool is_numeric, const ImportOptions& options) {
    constexpr std::size_t enough = 200;
    std::vector<double> times;
    for (RowReader row = open_rows(file, options); times.size() < enough && row.next();) {
        // A column that only has the name "time" may hold anything.
        const double time =
            is_numeric ? row.number(column) : parse_number(row.text(column)).value_or(missing);
        if (!std::isnan(time)) {
            times.push_back(time);
        }
    }
    return times;
}

/// The share of the steps between times that are about one period.
double evenness(const std::vector<double>& times, double period) {
    double even = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
        const double step = times[i] - times[i - 1];
        even += std::abs(step - period) <=
                        0.2 * period + (step == std::floor(step) && period < 5 ? 1 : 0)
                    ? 1
                    : 0;
    }
    return even / static_cast<double>(times.size() - 1);
}

/// Follows the rows' trials. Their clock either starts again with each, and then has time 0 at 0,
/// or runs on, and then time 0 is each one's first sample.
class SampleTrials {
public:
    SampleTrials(GazeTable& table, Recording& recording) : table_(table), recording_(recording) {}

    void begin(double time_ms, double last_time_ms) {
        auto trial = std::make_shared<RecordedTrial>(table_.begin_trial());
        const bool runs_on =
            before_ && before_->subject == trial->subject && time_ms >= last_time_ms;
        if (!runs_on) {
            recording_.release_all();
        } else if (table_.context.options.trial_start.empty()) {
            recording_.samples.finish();
            count_from(before_from_ms_, *before_);
        }
        const double latest_start_ms = table_.label ? 5000 : 100;
        if (runs_on || time_ms > latest_start_ms || table_.fields.maker().has_own_clock) {
            count_from(time_ms, *trial);
        }
        recording_.subject = trial->subject;
        if (table_.label && trial->label.empty()) {
            recording_.close_section(time_ms);
        } else {
            recording_.open_section(time_ms, trial);
        }
        before_ = std::move(trial);
        before_from_ms_ = time_ms;
    }

private:
    void count_from(double time_ms, RecordedTrial& trial) {
        trial.clock.start_ms = time_ms;
        const ImportOptions& options = table_.context.options;
        if ((options.onset + options.onset_delay + options.trial_start).empty()) {
            table_.context.note(
                "the samples' clock does not start with the trial, so time 0 is each trial's first "
                "sample; --onset and --onset-delay-ms put it elsewhere");
        }
    }

    GazeTable& table_;
    Recording& recording_;
    std::shared_ptr<RecordedTrial> before_;
    double before_from_ms_ = 0;
};

}  // namespace

// Fixations may have a column of times too, so it is their rate that tells samples.
Field sample_times(const std::filesystem::path& file, GazeTable& table) {
    const ImportOptions& options = table.context.options;
    Fields trial_fields(table.rows, table.context);
    const Field stated = trial_fields.time("time", {"timestamp_ms"});
    const Field time = stated ? stated : trial_fields.plain("time", {"timestamp", "t"});
    const bool has_durations = trial_fields.time("duration") || trial_fields.has("duration");
    if (!time) {
        return {};
    }
    const std::vector<double> times =
        first_times(file, *time.column, static_cast<bool>(stated), options);
    const double period = sampling_period(times);
    const auto rises = std::ranges::count_if(
        times | std::views::pairwise, [](const auto& pair) { return get<1>(pair) > get<0>(pair); });
    if (!(period > 0) || 3 * rises < std::ssize(times) - 1) {
        return {};
    }
    const bool is_even = times.size() > 10 && evenness(times, period) > 0.8;
    const double ms_per_unit =
        options.ms_per_time_unit.value_or(stated ? stated.scale : ms_per_unit_of_period(period));
    constexpr double longest_period_ms = 40;
    const bool is_fast = period * ms_per_unit <= longest_period_ms;
    if (is_even && !is_fast && !has_durations) {
        throw InputError(
            "{}: the rows follow each other by {:.4g} ms, which is too slow for raw samples. If "
            "'{}' has another "
            "unit, pass --time-unit; if the rows are fixations, --map onset_ms={}",
            file.string(), period * ms_per_unit, table.rows.columns()[*time.column],
            table.rows.columns()[*time.column]);
    }
    const bool are_samples =
        is_fast && (is_even || (!has_durations && (stated || period < longest_period_ms)));
    if (!are_samples) {
        return {};
    }
    table.fields.time("time", {"timestamp_ms"});
    table.fields.plain("time", {"timestamp", "t"});
    return {time.column, ms_per_unit};
}

void read_samples(GazeTable& table, const Field& time) {
    const PointField position = table.fields.point("");
    if (!position.x || !position.y) {
        throw InputError("{}: samples need both x and y", table.rows.file_name());
    }
    const Field valid = table.fields.plain("valid");
    const Field confidence =
        table.fields.maker().lists_samples ? table.fields.plain("confidence") : Field{};
    const Field message =
        table.fields.plain("message", {"marker", "event", "trigger", "SAMPLE_MESSAGE"});
    table.settle_variables();
    Recording recording(table.rows.file_name(), table.context);
    recording.has_markers = message && !table.has_onset_column();
    SampleTrials trials(table, recording);
    const RowReader& row = table.rows;
    constexpr double jitter_ms = 50;
    constexpr double least_confidence = 0.6;
    double last_time_ms = -infinity;
    std::string last_message;
    for (RowGroups rows(table, {}, time, jitter_ms); rows.next();) {
        const double time_ms = rows.order();
        if (rows.begins_trial() && std::isnan(time_ms)) {
            throw row.error(*time.column, "a trial's first sample needs its time");
        }
        if (rows.begins_trial()) {
            trials.begin(time_ms, last_time_ms);
        } else if (!(time_ms >= last_time_ms)) {
            table.context.dropped.add("samples without a time, or out of order");
            continue;
        }
        last_time_ms = time_ms;
        // A message may stand in every row for as long as it holds.
        if (message && (row.raw(*message.column) != last_message || rows.begins_trial())) {
            last_message = row.raw(*message.column);
            if (!is_missing_value(last_message)) {
                recording.add_message(time_ms, last_message, row.line(),
                                      std::make_shared<RecordedTrial>(table.begin_trial()));
            }
        }
        const bool is_valid = !(valid && parse_truth(row.raw(*valid.column)) == false) &&
                              !(confidence.read(row) < least_confidence);
        recording.samples.add(time_ms,
                              is_valid ? position.read_sample(row) : PointDeg{missing, missing});
        recording.release_some();
    }
    recording.conclude();
}

}  // namespace looknext

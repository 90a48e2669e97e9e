#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "io/readers/bids_screen.hpp"
#include "io/readers/bids_trials.hpp"
#include "io/readers/fields.hpp"
#include "io/readers/readers.hpp"
#include "io/tables/margins.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

/// Times are sums of rounded decimals, so equal ones may differ by this much.
constexpr double rounding_ms = 1e-4;

std::optional<double> ms_per(std::string_view unit) {
    const std::string name = unit_named(unit);
    return name == "s"    ? 1000
           : name == "ms" ? 1
           : name == "us" ? std::optional(0.001)
                          : std::nullopt;
}

/// One eye's recording of one run.
class BidsRun {
public:
    BidsRun(const fs::path& physio, ImportContext& context)
        : physio_(physio),
          context_(context),
          sidecar_(physio, "physio", context),
          frame_(bids_frame(physio, sidecar_, context)),
          recording_(physio, context) {}
    void read();

private:
    /// A row of the physioevents file, and what the samples within it add.
    struct Event {
        enum class Kind { fixation, saccade, blink, message } kind;
        /// In the column that OnsetSource names, until the samples tell the time in the run.
        double onset = 0;
        double duration_ms = 0;
        PointPx stated_start, stated_end;
        bool has_blink = false;
        std::string message;
        PointPx first{missing, missing}, last{missing, missing}, sum;
        double samples = 0;
        double lost_samples = 0;
    };
    struct Sample {
        double source = missing;
        double time_ms = missing;
        PointPx gaze{missing, missing};
    };

    void read_clock();
    void read_events();
    void scale_durations(const Sidecar& sidecar);
    void read_samples();
    void add_to_events(const Sample& sample, std::vector<Event*>& open) const;
    void add_events();
    RowReader samples() const { return RowReader(physio_, "UTF-8", sidecar_.columns()); }

    fs::path physio_;
    ImportContext& context_;
    Sidecar sidecar_;
    GazeFrame frame_;
    Recording recording_;
    double period_ms_ = 0;
    double start_ms_ = 0;
    double first_timestamp_ = 0;
    double ms_per_tick_ = 0;
    std::string onset_source_ = "timestamp";
    std::vector<Event> events_;
    bool detects_events_ = true;
    bool tells_blinks_ = false;
};

void BidsRun::read_clock() {
    period_ms_ = 1000 / sidecar_.number("SamplingFrequency");
    start_ms_ = 1000 * sidecar_.number("StartTime");
    RowReader row = samples();
    const Field timestamp{row.require("timestamp", "the time of each sample")};
    constexpr std::size_t enough = 100;
    std::vector<double> times;
    while (times.size() < enough && row.next()) {
        times.push_back(timestamp.read(row));
    }
    first_timestamp_ = times.empty() ? missing : times[0];
    // Without a stated unit, one step lasts one period, and units are powers of 1000 apart.
    const double by_step =
        std::pow(1000.0, std::round(std::log10(period_ms_ / sampling_period(times)) / 3));
    ms_per_tick_ = context_.options.ms_per_time_unit.value_or(
        ms_per(sidecar_.unit_of("timestamp")).value_or(by_step));
    if (!std::isfinite(first_timestamp_ + ms_per_tick_ + period_ms_ + start_ms_) ||
        period_ms_ <= 0) {
        throw InputError(
            "{}: the samples' clock is unclear; they need rising timestamps and a "
            "SamplingFrequency above 0, or --time-unit",
            physio_.string());
    }
}

void BidsRun::read_events() {
    std::string name = physio_.string();
    name = name.substr(0, name.rfind(".tsv")) + "events.tsv";
    name += fs::is_regular_file(name + ".gz") ? ".gz" : "";
    if (!fs::is_regular_file(name)) {
        return;
    }
    context_.other_inputs.insert(name);
    const Sidecar sidecar(name, "physioevents", context_);
    if (const std::string source = sidecar.text("OnsetSource"); !source.empty()) {
        onset_source_ = source;
    }
    RowReader row(name, "UTF-8", sidecar.columns());
    const Field onset{row.require("onset", "the events' times")};
    const Field duration{row.find("duration")}, type{row.find("trial_type")};
    const Field blink{row.find("blink")}, message{row.find("message")};
    const Field x{row.find("x_position")}, y{row.find("y_position")};
    const Field end_x{row.find("end_x_position")}, end_y{row.find("end_y_position")};
    const Names kinds{"fixation", "saccade", "blink"};
    tells_blinks_ = blink || context_.source.is_export;
    while (row.next()) {
        const auto kind = static_cast<Event::Kind>(place_in(kinds, lower_case(type.text(row))));
        const bool is_message = !is_missing_value(message.text(row));
        if (!std::isfinite(onset.read(row)) ||
            (kind != Event::Kind::message && !(duration.read(row) >= 0))) {
            context_.dropped.add("events without an onset or a duration");
            continue;
        }
        if (is_message) {
            events_.push_back({.kind = Event::Kind::message,
                               .onset = onset.read(row),
                               .message = message.text(row)});
        }
        if (kind == Event::Kind::message) {
            context_.dropped.add("eye events of other kinds", is_message ? 0 : 1);
        } else if (context_.options.detect_events) {
            context_.dropped.add("events of the tracker, in place of which others are detected");
        } else {
            detects_events_ = detects_events_ && kind != Event::Kind::fixation;
            events_.push_back({kind,
                               onset.read(row),
                               duration.read(row),
                               {x.read(row), y.read(row)},
                               {end_x.read(row), end_y.read(row)},
                               parse_truth(blink.text(row)).value_or(false)});
        }
    }
    context_.note(row.notes());
    std::ranges::stable_sort(events_, {}, &Event::onset);
    scale_durations(sidecar);
}

// The schema says seconds, and the specification's own example has ms. No eye's events last 10 s on
// average, nor less than 10 ms.
void BidsRun::scale_durations(const Sidecar& sidecar) {
    double excess = 0;
    for (const Event& event : events_) {
        excess += event.kind == Event::Kind::message ? 0 : event.duration_ms - 10;
    }
    const auto stated = ms_per(sidecar.unit_of("duration"));
    if (!stated && excess > 0) {
        context_.note("the events' durations state no unit; by their size they are ms");
    }
    for (Event& event : events_) {
        event.duration_ms = in_whole_us(event.duration_ms * stated.value_or(excess > 0 ? 1 : 1000));
    }
}

// A fixation is the mean of its samples. A saccade runs from the sample before its onset to
// the one at or after its end.
void BidsRun::add_to_events(const Sample& sample, std::vector<Event*>& open) const {
    constexpr std::size_t most_overlapping = 100;
    std::erase_if(open, [&](Event* event) {
        event->last = sample.gaze;
        if (sample.time_ms >= event->onset + event->duration_ms - rounding_ms) {
            return true;
        }
        if (std::isnan(sample.gaze.x + sample.gaze.y)) {
            ++event->lost_samples;
        } else {
            event->sum = {event->sum.x + sample.gaze.x, event->sum.y + sample.gaze.y};
            ++event->samples;
        }
        return false;
    });
    if (open.size() > most_overlapping) {
        throw InputError("{}: more than {} events last at once", physio_.string(),
                         most_overlapping);
    }
}

// An event's onset is a value of one of the samples' columns, or a row's number. Its time lies
// between those of the samples around it.
void BidsRun::read_samples() {
    RowReader row = samples();
    const Field timestamp{row.require("timestamp", "the time of each sample")};
    const Field x{row.require("x_coordinate", "the gaze")},
        y{row.require("y_coordinate", "the gaze")};
    const bool counts_rows = onset_source_ == "n/a";
    const Field source = counts_rows ? Field{} : Field{row.require(onset_source_, "OnsetSource")};
    const bool is_timestamp = source.column == timestamp.column;
    std::vector<Event*> open;
    auto next = events_.begin();
    Sample before;
    double ms_per_source = is_timestamp ? ms_per_tick_ : counts_rows ? period_ms_ : missing;
    const auto set_time = [&](Event& event, const Sample& near) {
        event.onset = in_whole_us(
            near.time_ms +
            (event.onset == near.source ? 0 : (event.onset - near.source) * ms_per_source));
    };
    std::size_t rows = 0;
    for (; row.next(); ++rows) {
        const double stamp = timestamp.read(row);
        const Sample sample{counts_rows    ? static_cast<double>(rows)
                            : is_timestamp ? stamp
                                           : source.read(row),
                            start_ms_ + (stamp - first_timestamp_) * ms_per_tick_,
                            {x.read(row), y.read(row)}};
        if (std::isnan(stamp)) {
            context_.dropped.add("rows without a timestamp");
            continue;
        }
        if (!is_timestamp && !counts_rows && sample.source > before.source) {
            ms_per_source = (sample.time_ms - before.time_ms) / (sample.source - before.source);
        }
        for (;
             next != events_.end() && (next->onset == sample.source ||
                                       (next->onset < sample.source && !std::isnan(ms_per_source)));
             ++next) {
            set_time(*next, sample);
            next->first = before.gaze;
            if (next->kind <= Event::Kind::saccade) {
                open.push_back(&*next);
            }
        }
        add_to_events(sample, open);
        if (detects_events_) {
            recording_.samples.add(sample.time_ms, frame_.sample(sample.gaze.x, sample.gaze.y));
        }
        before = sample;
    }
    for (; next != events_.end(); ++next) {
        set_time(*next, before);
    }
    context_.dropped.add(
        "events without an onset or a duration",
        std::erase_if(events_, [](const Event& event) { return !std::isfinite(event.onset); }));
    context_.read.add("samples", detects_events_ ? 0 : rows);
    context_.note(row.notes());
}

void BidsRun::add_events() {
    const auto in_degrees = [&](PointPx stated, PointPx sampled) {
        const PointPx gaze = std::isnan(stated.x) && std::isnan(stated.y) ? sampled : stated;
        return frame_.gaze(gaze.x, gaze.y);
    };
    EventStream& stream = recording_.events;
    stream.bridges_fixations =
        !detects_events_ &&
        !holds(events_ | std::views::transform(&Event::kind), Event::Kind::saccade);
    for (const Event& event : events_) {
        if (event.kind == Event::Kind::blink) {
            stream.add_blink(event.onset, event.duration_ms);
        } else if (event.kind == Event::Kind::fixation) {
            const PointPx mean{event.sum.x / event.samples, event.sum.y / event.samples};
            stream.add(
                Fixation{in_degrees(event.stated_start, mean), event.onset, event.duration_ms});
        } else if (event.kind == Event::Kind::saccade && !detects_events_) {
            stream.add(Saccade{in_degrees(event.stated_start, event.first),
                               in_degrees(event.stated_end, event.last), event.onset,
                               event.duration_ms, missing,
                               event.has_blink || (!tells_blinks_ && event.lost_samples > 1)});
        }
    }
}

void BidsRun::read() {
    context_.read.add("runs");
    context_.other_inputs.insert(physio_);
    context_.file_is_simulated = context_.file_is_simulated || sidecar_.text("Simulated") == "true";
    read_clock();
    read_events();
    read_samples();
    add_events();
    std::vector<Message> messages;
    for (Event& event : events_) {
        if (event.kind == Event::Kind::message) {
            messages.push_back({event.onset, std::move(event.message)});
        }
    }
    add_bids_markers(physio_, period_ms_, std::move(messages), recording_, context_);
    recording_.conclude();
}

}  // namespace

void read_bids(const fs::path& path, ImportContext& context) {
    for (const fs::path& file : bids_recordings(path, context)) {
        BidsRun(file, context).read();
    }
}

}  // namespace looknext

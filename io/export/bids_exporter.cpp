#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "data/csv_line.hpp"
#include "io/export/exporter.hpp"
#include "io/export/session_clock.hpp"
#include "io/tables/exact_text.hpp"

namespace looknext {
namespace {

OrderedJson described(std::string_view description, std::string_view units) {
    return {{"Description", description}, {"Units", units}};
}

OrderedJson physio_sidecar(const RunInfo& info) {
    return {{"Description", provenance(info)},
            {"Simulated", info.simulated},
            {"SamplingFrequency", 1000},
            {"StartTime", 0},
            {"Columns", {"timestamp", "x_coordinate", "y_coordinate"}},
            {"PhysioType", "eyetrack"},
            {"RecordedEye", "cyclopean"},
            {"SampleCoordinateSystem", "gaze-on-screen"},
            {"timestamp", described("Time from the first sample", "s")},
            {"x_coordinate", described("Gaze from the left edge, drawn from the events", "pixel")},
            {"y_coordinate", described("Gaze from the top edge, drawn from the events", "pixel")}};
}

OrderedJson physioevents_sidecar() {
    return {{"Description", "Fixations, saccades and blinks"},
            {"Columns",
             {"onset", "duration", "trial_type", "x_position", "y_position", "end_x_position",
              "end_y_position"}},
            {"OnsetSource", "timestamp"},
            {"onset", described("Time of the event's first sample", "s")},
            {"duration", described("Duration of the event", "s")},
            {"trial_type", {{"Description", "fixation, saccade or blink"}}},
            {"x_position", described("Of a fixation, or of a saccade's start", "pixel")},
            {"y_position", described("Of a fixation, or of a saccade's start", "pixel")},
            {"end_x_position", described("Of a saccade's end", "pixel")},
            {"end_y_position", described("Of a saccade's end", "pixel")}};
}

std::string seconds(long time_ms) {
    return fmt::format("{}.{:03}", time_ms / 1000, time_ms % 1000);
}

std::string position_cells(PointPx point) {
    const auto cell = [](double px) { return std::isnan(px) ? "n/a" : fmt::format("{:.2f}", px); };
    return cell(point.x) + '\t' + cell(point.y);
}

// BIDS has no quoting of commas. Only a quote in the text needs the protection of CSV.
std::string text_cell(const std::string& text) {
    std::string cell;
    CsvLine(cell).text(text.empty() ? "n/a" : exact_text(text));
    cell.pop_back();
    const bool is_needlessly_quoted = cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
    return is_needlessly_quoted ? cell.substr(1, cell.size() - 2) : cell;
}

class BidsExporter : public Exporter {
public:
    BidsExporter(ExportFolder& folder, const RunInfo& info)
        : folder_(folder), info_(info), task_(DistinctNames().from(info.name, "")) {
        DistinctNames distinct;
        for (const char* name : {"onset", "duration", "trial_type", "trial"}) {
            columns_.push_back(distinct.from(name, "_"));
        }
        for (const std::string& name : variable_names(info)) {
            columns_.push_back(distinct.from(name, "_"));
        }
    }

    void begin_subject(const std::string& subject) override {
        const std::string label = "sub-" + labels_.from(subject, "");
        participants_ += fmt::format("{}\t{}\n", label, text_cell(subject));
        const std::string stem = fmt::format("{0}/beh/{0}_task-{1}", label, task_);
        const std::string eye = stem + "_recording-eye1";
        put_json(eye + "_physio.json", physio_sidecar(info_));
        put_json(eye + "_physioevents.json", physioevents_sidecar());
        put_json(stem + "_events.json", events_sidecar());
        samples_.emplace(folder_.claim(eye + "_physio.tsv.gz"));
        eye_events_.emplace(folder_.claim(eye + "_physioevents.tsv.gz"));
        trials_.emplace(folder_.claim(stem + "_events.tsv"));
        trials_->write(join(columns_, "\t") + '\n');
        clock_.restart(0);
        now_ms_ = 0;
    }

    void add(const Trial& trial) override {
        const SampledTrial sampled = clock_.place(trial);
        std::string row = fmt::format("{}\t{}\ttrial\t{}", seconds(sampled.zero_ms),
                                      seconds(sampled.end_ms - sampled.zero_ms), trial.number);
        for (const std::string& value : trial_variables(trial)) {
            row += '\t' + text_cell(value);
        }
        row += '\n';
        if (sampled.go_ms) {
            std::string go =
                fmt::format("{}\t0\tgo_signal\t{}", seconds(*sampled.go_ms), trial.number);
            for (std::size_t column = 4; column < columns_.size(); ++column) {
                go += "\tn/a";
            }
            row.insert(*sampled.go_ms < sampled.zero_ms ? 0 : row.size(), go + '\n');
            has_go_signal_ = true;
        }
        trials_->write(row);
        for (const SampledEvent& event : sampled.events) {
            put_samples_until(event.start_ms, {missing, missing});
            while (now_ms_ < event.end_ms()) {
                put_samples_until(event.is_fixation ? event.end_ms() : now_ms_ + 1,
                                  gaze_at(event, now_ms_, info_.screen));
            }
            const PointPx none{missing, missing};
            put_event(event, event.is_fixation ? "fixation" : "saccade",
                      gaze_in_pixels(event.from, info_.screen),
                      event.is_fixation ? none : gaze_in_pixels(event.to, info_.screen));
            if (event.blink) {
                put_event(event, "blink", none, none);
            }
        }
    }

    void end_subject() override {
        samples_->close();
        eye_events_->close();
        trials_->close();
    }

    std::string finish() override {
        folder_.write("participants.tsv", "participant_id\tsubject\n" + participants_);
        put_json("participants.json",
                 {{"subject", {{"Description", "The subject's label in looknext"}}}});
        const std::string scale =
            info_.screen.physical()
                ? ""
                : "Only the screen's pixels per degree are known, so ScreenSize is "
                  "that of a screen at a nominal distance of 0.573 m.\n";
        folder_.write(
            "README",
            fmt::format("{}\nThe samples are drawn from the events, and the pauses between "
                        "trials are nominal.\n{}",
                        provenance(info_), scale));
        const OrderedJson maker{{"Name", "looknext"},
                                {"Version", product_version()},
                                {"Description", provenance(info_)}};
        put_json("dataset_description.json",
                 {{"Name", info_.name + (info_.simulated ? " (simulated)" : "")},
                  {"BIDSVersion", "1.11.0"},
                  {"DatasetType", "raw"},
                  {"GeneratedBy", OrderedJson::array({maker})}});
        return clock_.note() +
               (has_go_signal_
                    ? "Note: latencies count from a go signal; to keep that, import "
                      "these data with --experiment or with --items stimuli/trial_items.csv\n"
                    : "");
    }

private:
    OrderedJson events_sidecar() const {
        constexpr double nominal_distance_cm = 57.3;
        const Screen& screen = info_.screen;
        const auto [width_cm, distance_cm] = screen.physical().value_or(Screen::Physical{
            radians(screen.width_px() / screen.pixels_per_degree()) * nominal_distance_cm,
            nominal_distance_cm});
        OrderedJson json{{"TaskName", info_.name}};
        json["trial_type"] = {{"Description", "What the row marks"},
                              {"Levels",
                               {{"trial", "A trial, from its time 0"},
                                {"go_signal", "The event from which its latencies count"}}}};
        json["trial"]["Description"] = "The trial's number; its onset is the display's time 0";
        for (std::size_t column = 4; column < columns_.size(); ++column) {
            json[columns_[column]] = {{"Description", "As in looknext's trials.csv"}};
        }
        const double height_m = width_cm / 100 * screen.height_px() / screen.width_px();
        json["StimulusPresentation"] = {
            {"SoftwareName", "looknext"},
            {"ScreenResolution", {screen.width_px(), screen.height_px()}},
            {"ScreenSize", {rounded(width_cm / 100, 6), rounded(height_m, 6)}},
            {"ScreenDistance", rounded(distance_cm / 100, 6)},
            {"ScreenOrigin", {"top", "left"}}};
        if (!screen.physical()) {
            json["StimulusPresentation"]["PixelsPerDegree"] = screen.pixels_per_degree();
        }
        return json;
    }

    void put_json(const std::string& name, const OrderedJson& json) {
        folder_.write(name, json_text(json, 2) + '\n');
    }

    void put_samples_until(long end_ms, PointPx gaze) {
        const std::string after_time = '\t' + position_cells(gaze) + '\n';
        std::string text;
        for (; now_ms_ < end_ms; ++now_ms_) {
            text.append(seconds(now_ms_)).append(after_time);
        }
        samples_->write(text);
    }

    void put_event(const SampledEvent& event, std::string_view type, PointPx from, PointPx to) {
        eye_events_->write(fmt::format("{}\t{}\t{}\t{}\t{}\n", seconds(event.start_ms),
                                       seconds(event.duration_ms), type, position_cells(from),
                                       position_cells(to)));
    }

    ExportFolder& folder_;
    const RunInfo& info_;
    std::string task_;
    std::vector<std::string> columns_;
    DistinctNames labels_;
    std::string participants_;
    std::optional<OutputFile> samples_;
    std::optional<OutputFile> eye_events_;
    std::optional<OutputFile> trials_;
    SessionClock clock_;
    long now_ms_ = 0;
    bool has_go_signal_ = false;
};

}  // namespace

std::unique_ptr<Exporter> bids_exporter(ExportFolder& folder, const RunInfo& info) {
    return std::make_unique<BidsExporter>(folder, info);
}

}  // namespace looknext

#include <algorithm>
#include <unordered_map>

#include "analysis/parallel.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "io/export/exporter.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {
namespace {

/// Whether a script of Builder can have a variable of this name, and has no other use for it.
bool is_free_in_psychopy(const std::string& name) {
    static const Names taken = split(
        // Python's keywords and the built-in names that a factor might have
        "False None True and as assert async await break class continue def del elif else except "
        "finally for from global if import in is lambda nonlocal not or pass raise return try "
        "while with yield self abs all any bin bool bytes chr complex dict dir eval exec exit "
        "filter float format hash help hex id input int iter len list map max min next object oct "
        "open ord pow print property quit range repr reversed round set slice sorted str sum super "
        "tuple type vars zip "
        // What the scripts import
        "psychopy clock colors core data event gui hardware io keyboard layout logging microphone "
        "misc os plugins prefs priority sound sys visual np asarray average cos deg2rad linspace "
        "log log10 normal pi rad2deg randchoice randint random shuffle sin sqrt std tan "
        "FINISHED FOREVER NOT_STARTED PAUSED PLAYING PRESSED RELEASED STARTED STOPPED "
        // Their own variables
        "buttons component continueRoutine currentLoop dlg endExpNow expInfo expName filename "
        "frameDur frameN globalClock level logFile paramName routineTimer t theseKeys "
        "thisComponent thisExp thisTrial trials win x y",
        ' ');
    return !holds(taken, name) && !parse_number(name.substr(0, 1));
}

/// The pictures of one scene.
struct Display {
    std::string before;
    std::vector<std::string> frames;
    std::vector<double> onsets_ms;
    std::vector<std::string> targets;
    Instruction instruction;
    double go_ms = 0;
};

class PsychopyExporter : public Exporter {
public:
    PsychopyExporter(ExportFolder& folder, const RunInfo& info) : folder_(folder), info_(info) {}

    void begin_subject(const std::string& /*subject*/) override {}
    void end_subject() override {}

    void add(const Trial& trial) override {
        if (!trial.scene) {
            ++without_display_;
            return;
        }
        // What one subject found says nothing of what the next will.
        const Scene scene = without_removals(*trial.scene);
        const auto [entry, is_new] = displays_.try_emplace(sha256(scene_to_json(scene)));
        if (is_new) {
            entry->second = draw(scene);
        }
        Row& row = rows_.emplace_back(Row{.display = &entry->second});
        CsvLine(row.start).text(trial.subject).number(trial.number).texts(trial.factors);
    }

    std::string finish() override {
        write_pictures();
        std::string table = header();
        for (const Row& row : rows_) {
            const Display& display = *row.display;
            CsvLine line(table += row.start);
            for (std::size_t i = 0; i < most_targets_; ++i) {
                line.text(i < display.targets.size() ? display.targets[i] : "");
            }
            line.text(display.before).number(static_cast<double>(display.frames.size()));
            // Builder fails on an empty cell, so a trial with fewer frames repeats its last.
            for (std::size_t i = 0; i < most_frames_; ++i) {
                const std::size_t shown = std::min(i + 1, display.frames.size());
                line.text(shown > 0 ? display.frames[shown - 1] : display.before)
                    .number(shown > 0 ? display.onsets_ms[shown - 1] / 1000 : 0);
            }
            if (has_task_) {
                const Instruction& task = display.instruction;
                line.text(rule_names()[static_cast<std::size_t>(task.rule)]);
                line.text(task.rule == Rule::odd_one
                              ? odd_in_names()[static_cast<std::size_t>(task.odd_in)]
                              : "");
                line.whole(task.always_present ? 1 : 0);
                line.text(go_signal_names()[static_cast<std::size_t>(task.go)]);
                line.number(std::isfinite(display.go_ms) ? display.go_ms / 1000 : missing);
            }
            line.end();
        }
        folder_.write("conditions.csv", table);
        folder_.write("README.txt", instructions());
        return std::string(removes_found_
                               ? "Note: the pictures keep every target; trial_items.csv has their "
                                 "places, for a script that removes those that are found\n"
                               : "") +
               (has_mask_
                    ? "Note: a window or scotoma that follows the gaze is not in the pictures\n"
                    : "") +
               (without_display_ > 0
                    ? fmt::format("Note: left out {} trials without a display\n", without_display_)
                    : "");
    }

private:
    static constexpr std::size_t most_unwritten = 64;

    struct Row {
        std::string start;
        const Display* display = nullptr;
    };

    std::string save(Image image) {
        const auto [entry, is_new] = pictures_.try_emplace(image.digest());
        if (is_new) {
            entry->second = fmt::format("displays/{:05}.png", pictures_.size());
            unwritten_.emplace_back(folder_.claim(entry->second), std::move(image));
        }
        if (unwritten_.size() >= most_unwritten) {
            write_pictures();
        }
        return entry->second;
    }

    void write_pictures() {
        for_each_index(unwritten_.size(), [&](std::size_t i) {
            write_file(unwritten_[i].first, encode_png(unwritten_[i].second));
        });
        unwritten_.clear();
    }

    Display draw(const Scene& scene) {
        Display display{.instruction = scene.instruction, .go_ms = go_time_ms(scene)};
        for (const double onset_ms : frame_onsets_ms(scene)) {
            const std::string picture = save(render_on_screen(scene, onset_ms));
            if (std::isinf(onset_ms)) {
                display.before = picture;
            } else {
                display.frames.push_back(picture);
                display.onsets_ms.push_back(onset_ms);
            }
        }
        for (const SoughtObject& sought : scene.sought) {
            display.targets.push_back(save(
                render_on_screen({.screen = scene.screen, .items = {{.look = sought.look}}}, 0)));
        }
        most_frames_ = std::max(most_frames_, display.frames.size());
        most_targets_ = std::max(most_targets_, display.targets.size());
        has_task_ = has_task_ || scene.instruction != Instruction{};
        removes_found_ = removes_found_ || scene.remove_found;
        has_mask_ = has_mask_ || scene.mask != GazeMask{};
        return display;
    }

    // PsychoPy makes a variable of each column, so names must be Python's.
    std::string header() const {
        std::vector<std::string> pictures;
        for (std::size_t i = 1; i <= most_targets_; ++i) {
            pictures.push_back(fmt::format("target_image_{}", i));
        }
        pictures.insert(pictures.end(), {"image_before", "image_count"});
        for (std::size_t i = 1; i <= most_frames_; ++i) {
            pictures.insert(pictures.end(),
                            {fmt::format("image_{}", i), fmt::format("onset_{}_s", i)});
        }
        if (has_task_) {
            pictures.insert(pictures.end(), {"task_rule", "task_odd_in", "task_always_present",
                                             "task_go", "go_onset_s"});
        }
        DistinctNames distinct;
        for (const std::string& name : pictures) {
            distinct.from(name, "_");
        }
        std::string text;
        CsvLine line(text);
        line.text(distinct.from("source_subject", "_")).text(distinct.from("source_trial", "_"));
        for (const std::string& factor : info_.factors) {
            line.text(
                distinct.from(is_free_in_psychopy(factor) ? factor : "factor_" + factor, "_"));
        }
        line.texts(pictures).end();
        return text;
    }

    std::string instructions() const {
        const Screen& screen = info_.screen;
        const std::string scale =
            screen.physical()
                ? fmt::format("{} cm wide, seen from {} cm", screen.physical()->width_cm,
                              screen.physical()->distance_cm)
                : fmt::format("at {} pixels per degree", screen.pixels_per_degree());
        return fmt::format(
            "Displays for PsychoPy (format 1). They hold no gaze. The trials come from:\n{}\n\n"
            "Show the pictures pixel for pixel (units pix, no interpolation) on a screen of {}x{} "
            "pixels,\n{}, with the background {}.\n\n"
            "Use conditions.csv in a sequential loop. Each row is a trial: show target_image_1 (if "
            "any),\nthen image_before, then each image_N from onset_N_s. Time 0 is the "
            "display's onset; a negative\nonset, as of a gap, comes before that.\n{}",
            provenance(info_), screen.width_px(), screen.height_px(), scale,
            format_color(screen.background()),
            has_task_ ? "Tell the subject task_rule, and to wait for task_go. Latencies count from "
                        "go_onset_s, which is\nempty on a catch trial.\n"
                      : "Latencies count from time 0.\n");
    }

    ExportFolder& folder_;
    const RunInfo& info_;
    std::unordered_map<std::string, Display> displays_;
    std::unordered_map<std::string, std::string> pictures_;
    std::vector<std::pair<std::filesystem::path, Image>> unwritten_;
    std::vector<Row> rows_;
    std::size_t most_frames_ = 0;
    std::size_t most_targets_ = 0;
    std::size_t without_display_ = 0;
    bool has_mask_ = false;
    bool has_task_ = false;
    bool removes_found_ = false;
};

}  // namespace

std::unique_ptr<Exporter> psychopy_exporter(ExportFolder& folder, const RunInfo& info) {
    return std::make_unique<PsychopyExporter>(folder, info);
}

}  // namespace looknext

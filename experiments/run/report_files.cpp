#include "experiments/run/report_files.hpp"

#include <fmt/core.h>

#include "core/json.hpp"
#include "experiments/run/runner.hpp"
#include "experiments/run/sections.hpp"
#include "io/results/added_columns.hpp"
#include "io/results/results.hpp"
#include "io/results/run_json.hpp"
#include "report/report.hpp"
#include "sim/viewer/video.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

void write_clip(const TrialSource& trials, const fs::path& file, const Monitor& monitor) {
    try {
        viewer::write_video(
            {.recording = std::make_shared<viewer::Recording>(trials, nullptr, monitor),
             .trials = viewer::Choice("all")},
            {.out = file,
             .max_width_px = 420,
             .framed = true,
             .fps = 25,
             .hold_ms = 300,
             .max_seconds = 4,
             .crop_to_content = true});
    } catch (const std::runtime_error& error) {
        monitor.note(fmt::format("warning: the report has no clip: {}", error.what()));
    }
}

}  // namespace

std::string draft_report(const fs::path& folder, const fs::path& draft, const Monitor* with_clip) {
    const TrialSource trials = open_results(folder);
    const fs::path clip = (with_clip != nullptr ? draft : folder) / "clip.mp4";
    if (with_clip != nullptr) {
        write_clip(trials, clip, *with_clip);
    }
    const Report report =
        report_on(trials, {[&](const std::string& name) { return open_results(folder / name); },
                           exists(clip) ? read_file(clip) : ""});
    for (const auto& [name, content] : report.files) {
        write_file(draft / name, content);
    }
    if (draft != folder) {
        carry_added_columns(folder / "summary.csv", draft / "summary.csv",
                            concat(trials.info().conditions, {"measure", latency_quantile}));
        carry_added_columns(
            folder / "subject_means.csv", draft / "subject_means.csv",
            concat({"subject"}, trials.info().conditions), {},
            [](const std::string& column) { return find_measure(column).has_value(); });
    }
    return report.text;
}

std::string write_report(const fs::path& folder) {
    if (!exists(folder / "run.json")) {
        open_results(folder);  // says why not
    }
    OutputFolder output = OutputFolder::adding_to(folder, Output::Kind::results);
    std::string text = draft_report(folder, output.draft());
    output.deliver();
    return text;
}

void replace_report_plan(const fs::path& folder, const Experiment& experiment) {
    RunInfo info = open_results(folder).info();
    read_report_plan(FixedSection(experiment.root), Factors::own, info);
    Json document = read_run_document(folder / "run.json");
    document["report"] = run_document(info)["report"];
    OutputFolder output = OutputFolder::adding_to(folder, Output::Kind::results);
    write_run_document(output.draft() / "run.json", document);
    output.deliver();
}

}  // namespace looknext

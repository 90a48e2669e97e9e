#include "experiments/run/runner.hpp"

#include <algorithm>

#include "analysis/report/report.hpp"
#include "analysis/results/writer.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"
#include "experiments/run/in_order.hpp"
#include "experiments/run/sections.hpp"
#include "sim/viewer/clip.hpp"
#include "sim/viewer/window/watch.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

TrialRange chosen_trials(const TrialPlan& plan, const std::string& only) {
    if (only.empty()) {
        return {0, plan.size()};
    }
    for (std::size_t index = 0; index < plan.size(); ++index) {
        if (const PlannedTrial trial = plan.trial(index);
            fmt::format("{}:{}", trial.subject, trial.number) == only) {
            return {index, index + 1};
        }
    }
    const PlannedTrial last = plan.trial(plan.size() - 1);
    throw InputError("--only {}: no such trial; allowed: SUBJECT:TRIAL, up to {}:{}", only,
                     last.subject, last.number);
}

void write_trials(const Laboratory& lab, TrialRange range, const fs::path& folder,
                  const RunInfo& info, const std::function<void(const Trial&)>& watch) {
    ResultsWriter writer(folder, info);
    ProgressBar progress(info.source, range.end - range.first);
    work_in_order(range, [&](TrialRange batch) {
        std::vector<TrialRows> rows;
        std::vector<Trial> watched;
        for (std::size_t index = batch.first; index < batch.end; ++index) {
            Trial trial = lab.simulate(index);
            rows.push_back(format_trial(trial, info));
            if (watch) {
                watched.push_back(std::move(trial));
            }
        }
        return [&, rows = std::move(rows), watched = std::move(watched)] {
            for (const TrialRows& trial : rows) {
                writer.append(trial);
            }
            std::ranges::for_each(watched, watch);
            progress.advance(rows.size());
        };
    });
    write_file(folder / "subjects.csv", format_subjects(lab.survey(), *info.seed));
    writer.finish(info);
}

// A companion shows how another observer behaves on the same displays, for which a few subjects
// are enough.
RunRequest companion_request(RunRequest request, const Laboratory& lab, const Section& report,
                             const std::string& model) {
    constexpr std::size_t most_subjects = 10;
    request.subjects.reset();
    request.settings.push_back(
        fmt::format("subjects={}", std::min(lab.plan().subjects, most_subjects)));
    std::ranges::copy(report.texts("compare_settings"), std::back_inserter(request.settings));
    request.settings.push_back(fmt::format("observer.model=\"{}\"", model));
    request.without_parameter_file = true;
    return request;
}

}  // namespace

RunResult run_experiment(const RunRequest& request, const RunOutput& output) {
    Laboratory lab(request);
    const TrialRange range = chosen_trials(lab.plan(), output.only);
    const Variables none;
    Scope scope{none};
    std::vector<std::unique_ptr<Laboratory>> companions;
    const Section root = lab.experiment().section(scope);
    for (const std::string& model : read_companions(root)) {
        if (model != lab.info().source && output.only.empty()) {
            companions.push_back(std::make_unique<Laboratory>(
                companion_request(request, lab, root.section("report"), model)));
            companions.back()->brief_observers();
        }
    }
    lab.brief_observers();

    RunResult result;
    const auto run = [&](const viewer::TrialFeed& watch) {
        result.folder = claim_results_folder(output.folder, lab.info().name, output.force);
        RunInfo info = lab.info();
        for (const std::unique_ptr<Laboratory>& companion : companions) {
            const fs::path folder =
                result.folder / info.report.companions.emplace_back(companion->info().source);
            fs::create_directory(folder);
            write_trials(*companion, {0, companion->plan().size()}, folder, companion->info(), {});
        }
        write_trials(lab, range, result.folder, info, watch);
        write_report_clip(result.folder);
        result.table = write_report(result.folder);
    };
    if (output.window) {
        viewer::watch_run(
            lab.info(), [&](const Trial& trial) { return lab.subject_of(trial); }, run);
    } else {
        run({});
    }
    return result;
}

}  // namespace looknext

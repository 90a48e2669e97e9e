#include "experiments/run/runner.hpp"

#include "data/csv_line.hpp"
#include "experiments/batch/run_folder.hpp"
#include "experiments/run/prepared_run.hpp"
#include "experiments/run/report_files.hpp"
#include "io/results/results.hpp"
#include "io/results/tables.hpp"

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

bool holds_run(const fs::path& folder) {
    return !folder.empty() && (exists(folder / "run.json") || exists(folder / shard_file) ||
                               exists(folder / unfinished_file));
}

// Resuming goes on with what is there, if that is the same run, and replaces nothing else.
Output checked_place(const RunOutput& output) {
    const bool resumes =
        output.resume && (holds_run(output.folder) || holds_run(output.folder / rerun_folder));
    Output place{Output::Kind::results, output.folder, output.force || resumes};
    place.check();
    return place;
}

void write_run(const Run& run, const fs::path& draft) {
    if (!run.subjects.columns().empty()) {
        write_file(draft / "subjects.csv", csv_text(run.subjects));
    }
    ResultsWriter writer(draft, run.trials.info());
    writer.append(run.trials);
    writer.finish();
    for (const Run& other : run.comparison_observers) {
        OutputFolder subfolder(
            {Output::Kind::results, draft / fs::path(other.trials.label()).filename()});
        write_run(other, subfolder.draft());
        subfolder.deliver();
    }
}

// As text, so that it is written again as it was.
Table read_subjects(const fs::path& file) {
    if (!exists(file)) {
        return {};
    }
    CsvReader rows(file, table_start);
    Table table(rows.columns());
    for (Names cells(rows.columns().size()); rows.next(); table.add(cells, {})) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            cells[i] = rows.text(i);
        }
    }
    return table;
}

}  // namespace

RunIntoFolder::RunIntoFolder(const RunRequest& request, RunOutput output, const Monitor& monitor)
    : output_(std::move(output)),
      place_(checked_place(output_)),
      run_(request, monitor, output_.only.empty()) {
    if (output_.shard && !output_.only.empty()) {
        throw InputError("--only and --shard both choose the trials; give one of them");
    }
    const TrialPlan& plan = lab().plan();
    range_ = output_.shard ? output_.shard->of(plan.size()) : chosen_trials(plan, output_.only);
    if (!output_.expected.empty()) {
        const std::string changes =
            differences(read_checkpoint(output_.expected), first_checkpoint(run_.info(), {}, {}));
        if (!changes.empty()) {
            throw InputError("{}: this is not the run that was submitted: {}",
                             output_.expected.string(), changes);
        }
    }
    place_.inputs = run_.inputs();
    place_.check();
    run_.instruct_observers();
}

RunResult RunIntoFolder::write(const std::function<void(const Trial&)>& watch,
                               const std::function<void()>& before_report) const {
    RunInfo info = run_.info();
    if (!output_.only.empty()) {
        info.notes.push_back(fmt::format("Only trial {} of the experiment was run.", output_.only));
    }
    const Checkpoint start = first_checkpoint(info, range_, output_.shard);
    Output place = place_;
    place.folder = make_folder(
        output_.resume && place.folder.empty() ? latest_unfinished(info.name, start) : place.folder,
        info.name);
    const fs::path rerun = place.folder / rerun_folder;
    const bool is_finished = holds_run(place.folder) && !exists(place.folder / unfinished_file);
    if (output_.resume ? !holds_run(rerun) : !is_finished) {
        return {place.folder, write_in(place.folder, info, start, watch, before_report)};
    }
    const FolderLock lock(place.folder);
    refuse_foreign(place.folder, {"subjects.csv", "clip.mp4"}, own_files(place.folder, place.kind));
    if (!output_.resume) {
        remove_all(rerun);
    }
    const std::string text = write_in(make_folder(rerun, ""), info, start, watch, before_report);
    deliver_draft(rerun, place, true);
    return {place.folder, text};
}

std::string RunIntoFolder::write_in(const fs::path& folder, const RunInfo& info,
                                    const Checkpoint& start,
                                    const std::function<void(const Trial&)>& watch,
                                    const std::function<void()>& before_report) const {
    const Monitor& monitor = lab().monitor();
    RunFolder main(folder, info, start, output_.resume, monitor);
    for (const Laboratory& other : run_.others()) {
        const TrialRange trials = output_.shard.value_or(Shard{}).of(other.plan().size());
        RunFolder subfolder(make_folder(folder / other.info().source, ""), other.info(),
                            first_checkpoint(other.info(), trials, output_.shard), output_.resume,
                            monitor);
        subfolder.complete_tables(other, {});
        subfolder.close();
    }
    main.complete_tables(lab(), watch);
    std::string text;
    if (!output_.shard) {
        if (before_report) {
            before_report();
        }
        const Draft draft(folder / "report");
        text = draft_report(folder, make_folder(draft.path(), ""), &monitor);
        deliver_draft(draft.path(), {Output::Kind::results, folder}, false);
    }
    main.close();
    return text;
}

RunResult run_experiment(const RunRequest& request, const RunOutput& output,
                         const Monitor& monitor) {
    return RunIntoFolder(request, output, monitor).write();
}

fs::path save_run(const Run& run, const fs::path& folder, bool force) {
    OutputFolder output({Output::Kind::results, folder, force, files_of(run.trials)},
                        run.trials.info().name);
    write_run(run, output.draft());
    output.deliver();
    return output.folder();
}

RunResult save_with_report(const Run& run, Output place, const Monitor* with_clip) {
    place.inputs.append_range(files_of(run.trials));
    OutputFolder output(place, run.trials.info().name);
    write_run(run, output.draft());
    std::string text = draft_report(output.draft(), output.draft(), with_clip);
    output.deliver();
    return {output.folder(), std::move(text)};
}

Run open_run(const fs::path& folder) {
    Run run{open_results(folder), read_subjects(folder / "subjects.csv")};
    for (const fs::path name : run.trials.info().report.comparison_observers) {
        if (name == name.filename() && name != ".." && exists(folder / name / "run.json")) {
            run.comparison_observers.push_back(
                {open_results(folder / name), read_subjects(folder / name / "subjects.csv")});
        }
    }
    return run;
}

}  // namespace looknext

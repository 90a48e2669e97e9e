#include "experiments/run/run.hpp"

#include "experiments/run/in_order.hpp"
#include "experiments/run/prepared_run.hpp"
#include "experiments/run/sections.hpp"
#include "io/results/results.hpp"
#include "io/results/writer.hpp"

namespace looknext {
namespace {

// A few subjects are enough to show how another observer behaves on the same displays.
RunRequest request_for(const std::string& model, RunRequest request, const Laboratory& lab,
                       const Section& report) {
    constexpr std::size_t most_subjects = 10;
    request.subjects.reset();
    request.experiment = request.experiment.with_observer(model);
    request.experiment.set("subjects", std::min(lab.plan().subjects, most_subjects));
    if (const Node* settings = report.written("compare_settings")) {
        request.experiment.apply(
            report.texts("compare_settings"),
            origin_of({settings->place() + ": compare_settings", settings->origin->folder}));
    }
    return request;
}

Run run_in_memory(const Laboratory& lab, const RunInfo& info) {
    std::vector<Trial> trials(lab.plan().size());
    Progress progress(lab.monitor(), info.source, trials.size());
    work_in_order({0, trials.size()}, [&](TrialRange batch) {
        for (std::size_t index = batch.first; index < batch.end; ++index) {
            trials[index] = lab.simulate(index);
        }
        return [&progress, batch] { progress.advance(batch.end - batch.first); };
    });
    return {TrialSource(info, std::move(trials)), subject_table(lab.inventory(), *info.seed)};
}

}  // namespace

PreparedRun::PreparedRun(const RunRequest& request, const Monitor& monitor, bool with_others)
    : lab_(request, monitor),
      source_files_(request.trials_from ? files_of(*request.trials_from) : Paths{}) {
    check_factor_columns(lab_.info());
    const FixedSection root(lab_.experiment().root);
    std::set<std::string> models{lab_.info().source};
    for (const std::string& model : read_comparison_observers(root)) {
        if (with_others && models.insert(model).second) {
            others_.emplace_back(request_for(model, request, lab_, root.section("report")),
                                 monitor);
        }
    }
}

RunInfo PreparedRun::info() const {
    RunInfo info = lab_.info();
    for (const Laboratory& other : others_) {
        info.report.comparison_observers.push_back(other.info().source);
    }
    return info;
}

Paths PreparedRun::inputs() const {
    Paths files = source_files_;
    for (const auto& input : lab_.info().input_hashes) {
        files.emplace_back(input.first);
    }
    return files;
}

void PreparedRun::instruct_observers() {
    std::ranges::for_each(others_, &Laboratory::instruct_observers);
    lab_.instruct_observers();
}

Run PreparedRun::run_own_observer() {
    lab_.instruct_observers();
    return run_in_memory(lab_, info());
}

std::vector<Run> PreparedRun::run_comparison_observers() {
    std::vector<Run> runs;
    for (Laboratory& other : others_) {
        other.instruct_observers();
        runs.push_back(run_in_memory(other, other.info()));
    }
    return runs;
}

Run run(const RunRequest& request, const Monitor& monitor) {
    PreparedRun prepared(request, monitor);
    std::vector<Run> others = prepared.run_comparison_observers();
    Run result = prepared.run_own_observer();
    result.comparison_observers = std::move(others);
    return result;
}

}  // namespace looknext

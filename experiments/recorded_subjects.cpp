#include "experiments/recorded_subjects.hpp"

#include "core/text.hpp"
#include "experiments/design/cells.hpp"
#include "experiments/display/display.hpp"
#include "experiments/subjects/observer_choice.hpp"
#include "experiments/subjects/task_sets.hpp"

namespace looknext {
namespace {

// An import has no observer of its own, even when it holds another program's simulation.
Experiment experiment_of(const TrialSource& trials, const Names& settings) {
    const RunInfo& info = trials.info();
    Experiment experiment = info.seed ? recorded_experiment(trials) : Experiment();
    Node& observer = experiment.root.at("observer");
    for (const std::string& setting : settings) {
        if (observer_key(parse_assignment(setting).value_or(Assignment{}).key) == "model") {
            observer = {Node::Table{}, observer.origin};
        }
    }
    // A parameter file's means and spreads were filled in, so it is needed only for single people.
    if (const Node* file = observer.find("parameters");
        file != nullptr && file->is_scalar() && names_used(*file).empty() &&
        !std::filesystem::exists(file->origin->folder / file->text())) {
        observer.erase("parameters");
    }
    apply_to_observer(experiment, settings);
    if (!info.seed && observer.find("subjects_differ") == nullptr) {
        observer.at("subjects_differ").value = false;
    }
    return experiment;
}

class RecordedSubjects {
public:
    RecordedSubjects(const TrialSource& trials, const Names& settings, const Monitor& monitor)
        : info_(trials.info()),
          monitor_(monitor),
          experiment_(experiment_of(trials, settings)),
          objects_(experiment_),
          subjects_(experiment_),
          origin_(origin_of({trials.name(), experiment_.root.origin->folder, true})),
          task_sets_(Practice(experiment_.root), objects_, monitor) {}

    InstructedObserver of(const Trial& trial) const {
        const auto subject = subjects_.of(
            trial.subject,
            with_row_of(row_variables(info_.factors, trial.factors, origin_), experiment_.root));
        if (info_.seed) {
            return task_sets_.instruct(*subject, *trial.scene);
        }
        Practice practice;
        practice.add(display_of(trial.scene));
        return TaskSets(practice, objects_, monitor_).instruct(*subject, *trial.scene);
    }

private:
    RunInfo info_;
    Monitor monitor_;
    Experiment experiment_;
    ObjectSection objects_;
    Subjects subjects_;
    SharedOrigin origin_;
    TaskSets task_sets_;
};

}  // namespace

Experiment recorded_experiment(const TrialSource& trials) {
    Experiment experiment = Experiment::from_json(trials.info().experiment_json, trials.name());
    const Node* base = experiment.root.find("folder");
    experiment.root =
        node_from_json(trials.info().experiment_json,
                       origin_of({(trials.folder() / "run.json").string(),
                                  base != nullptr ? base->text() : trials.folder().string()}));
    if (experiment.root.find("observer") != nullptr) {
        for (const std::string& name : observer_names()) {
            drop_retired(experiment.root.at("observer"), find_observer(name));
        }
    }
    return experiment;
}

std::function<InstructedObserver(const Trial&)> recorded_subjects(const TrialSource& trials,
                                                                  const Names& settings,
                                                                  const Monitor& monitor) {
    return [=, recorded = std::shared_ptr<const RecordedSubjects>()](const Trial& trial) mutable {
        if (!recorded) {
            recorded = std::make_shared<const RecordedSubjects>(trials, settings, monitor);
        }
        return recorded->of(trial);
    };
}

}  // namespace looknext

#include "experiments/run/laboratory.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "experiments/batch/arithmetic.hpp"
#include "experiments/design/cells.hpp"
#include "experiments/recorded_subjects.hpp"
#include "experiments/run/idle_keys.hpp"
#include "experiments/run/in_order.hpp"
#include "experiments/run/sections.hpp"
#include "experiments/run/sight.hpp"
#include "experiments/validate/coverage.hpp"

namespace looknext {
namespace {

Experiment load(const RunRequest& request) {
    Experiment experiment = request.experiment.completed();
    if (request.subjects) {
        experiment.root.at("subjects") = {static_cast<double>(*request.subjects),
                                          origin_of({"--subjects"})};
    }
    // Trials that name no experiment keep the rules by which they ended.
    if (experiment.blank && request.trials_from) {
        Experiment recorded = recorded_experiment(*request.trials_from);
        Node& rules = experiment.root.at("trial");
        for (const auto& [key, value] : *recorded.root.at("trial").as<Node::Table>()) {
            if (rules.find(key) == nullptr) {
                rules.at(key) = value;
            }
        }
    }
    // Subjects who stand in for people, one for one, take those people's fitted values.
    if (Node& observer = experiment.root.at("observer");
        request.trials_from && !request.subjects && observer.find("individuals") == nullptr) {
        observer.at("individuals").value = true;
    }

    return experiment;
}

}  // namespace

Laboratory::Laboratory(const RunRequest& request, Monitor monitor)
    : monitor_(std::move(monitor)),
      experiment_(load(request)),
      seed_(experiment_.seed()),
      displays_(experiment_),
      subjects_(experiment_) {
    Defaults defaults;
    plan_ = !request.trials_from
                ? crossed_design(experiment_, &defaults)
                : recorded_design(experiment_, *request.trials_from, request.subjects);
    info_.name = experiment_.name;
    info_.report.description = experiment_.description;
    if (request.trials_from) {
        info_.rules = request.trials_from->info().rules;
    }
    info_.seed = seed_;
    info_.factors = plan_->factors;
    info_.conditions = plan_->conditions;
    info_.notes = plan_->notes;
    info_.arithmetic = arithmetic_fingerprint();
    const Factors factors = !request.trials_from ? Factors::own : Factors::recorded;
    read_analysis(FixedSection(experiment_.root, &defaults), factors, info_);
    read_examples(defaults, factors);
    inventory_ = take_inventory(
        *plan_, displays_, subjects_,
        [&](const PlannedTrial& trial, const Display& display) {
            Scope of_trial{trial.variables};
            read_trial_rules(Section(experiment_.root, "", of_trial).section("trial"),
                             display.scene, info_.rules);
        },
        monitor_);
    for (const Inventory::Task& task : inventory_.tasks) {
        FixedSection(experiment_.root).blame("task", [&] {
            require_followed(*task.subject, *task.scene);
        });
    }
    task_sets_.emplace(inventory_.practice, displays_.objects(), monitor_);
    describe_run(request, defaults);
}

// One trial of each cell is read on this thread, to learn which defaults the file relies on.
void Laboratory::read_examples(Defaults& defaults, Factors factors) {
    std::set<std::string> observer_settings;
    Names kinds;
    const std::vector<PlannedTrial> examples = plan_->examples();
    for (const PlannedTrial& trial : examples) {
        RandomStream random = trial.random(seed_, "display");
        Scope drawing{trial.variables, &random, &defaults};
        const std::shared_ptr<const Scene> scene =
            trial.scene ? trial.scene : displays_.read(drawing).scene;
        add_once(kinds, kind_of_trial(*scene));
        Scope scope{trial.variables, nullptr, &defaults};
        const Section root = Section(experiment_.root, "", scope);
        read_trial_rules(root.section("trial"), scene, info_.rules);
        if (observer_settings.insert(fingerprint(trial.variables, subjects_.variables_used()))
                .second) {
            read_population(root.section("observer"));
        }
    }
    add_new(info_.notes, refuse_idle_keys(experiment_, *plan_, examples, factors));
    info_.report.scorecard = rows_bearing_on(kinds);
    sample_ = sample_of(*plan_, examples);
}

void Laboratory::describe_run(const RunRequest& request, const Defaults& defaults) {
    info_.screen = inventory_.tasks.front().scene->screen;
    std::set<std::filesystem::path> inputs(inventory_.pictures.begin(), inventory_.pictures.end());
    inputs.insert(plan_->input_files.begin(), plan_->input_files.end());
    if (displays_.objects().has_trained_file()) {
        inputs.insert(displays_.objects().trained_file());
    }
    std::vector<std::string> models;
    std::set<const Population*> populations;
    for (const Inventory::Member& member : inventory_.members) {
        add_new(models, {member.population->kind->name});
        add_new(info_.notes, member.population->notes);
        if (populations.insert(member.population.get()).second) {
            add_new(info_.report.scorecard, departure_from_scorecard(*member.population));
        }
        inputs.insert(member.population->input_files.begin(), member.population->input_files.end());
    }
    info_.source = join(models, ", ");
    info_.input_hashes = experiment_.input_hashes;
    for (const std::filesystem::path& file : inputs) {
        info_.input_hashes[file] = file_sha256(file);
    }

    // The base of relative paths and the practice let a replay rebuild the very same subjects.
    Node filled = defaults.filled(experiment_.root);
    filled.at("seed").value = static_cast<double>(seed_);
    filled.at("subjects").value =
        !request.trials_from ? filled.at("subjects").value : static_cast<double>(plan_->subjects);
    if (!inputs.empty()) {
        filled.at("folder").value = experiment_.root.origin->folder.string();
    }
    inventory_.practice.store(filled);
    info_.experiment_json = to_json(filled);
}

Names Laboratory::quick_sight_notes() const {
    return examine_sight(experiment_, sample_, displays_, subjects_, *task_sets_,
                         task_sets_->learns_quickly())
        .notes;
}

void Laboratory::instruct_observers() {
    for (const Inventory::Task& task : inventory_.tasks) {
        task_sets_->train(*task.subject, *task.scene);
    }
    const Sight sight =
        examine_sight(experiment_, sample_, displays_, subjects_, *task_sets_, true);
    add_new(info_.notes, sight.notes);
    Progress progress(monitor_, "showing the targets", inventory_.tasks.size());
    work_in_order({0, inventory_.tasks.size()}, [&](TrialRange range) {
        std::vector<std::string> notes;
        for (std::size_t i = range.first; i < range.end; ++i) {
            add_new(notes,
                    task_sets_->instruct(*inventory_.tasks[i].subject, *inventory_.tasks[i].scene)
                        .goal->notes);
            progress.advance();
        }
        std::erase_if(notes, [&](const std::string& note) { return sight.covers(note); });
        return [this, notes] { add_new(info_.notes, notes); };
    });
}

InstructedObserver Laboratory::subject_of(const Trial& trial) const {
    const Variables variables = with_row_of(
        row_variables(info_.factors, trial.factors, experiment_.root.origin), experiment_.root);
    return task_sets_->instruct(*subjects_.of(trial.subject, variables), *trial.scene);
}

Trial Laboratory::simulate(std::size_t index) const {
    monitor_.stop_if_asked();
    const PlannedTrial planned = plan_->trial(index);
    const std::shared_ptr<const Display> display = displays_.of(planned);
    Scope scope{planned.variables};
    TrialRules rules = read_trial_rules(Section(experiment_.root, "", scope).section("trial"),
                                        display->scene, info_.rules);
    rules.start = planned.start.value_or(rules.start);
    const InstructedObserver subject =
        task_sets_->instruct(*subjects_.of(planned.subject, planned.variables), *display->scene);
    Trial trial = simulate_trial(display->scene, subject, rules, planned.random(seed_, "eye"),
                                 display->drawn ? nullptr : &first_percepts_);
    trial.subject = planned.subject;
    trial.number = planned.number;
    trial.factors = planned.texts(info_.factors);
    return trial;
}

}  // namespace looknext

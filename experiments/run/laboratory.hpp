#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/display/display.hpp"
#include "experiments/run/inventory.hpp"
#include "experiments/run/run.hpp"
#include "experiments/run/sections.hpp"
#include "experiments/subjects/task_sets.hpp"
#include "sim/trial_loop.hpp"

namespace looknext {

/// An experiment that is ready to run. Making it works out the display and the subject of every
/// trial, so any bad input is an InputError here, before the first trial.
class Laboratory {
public:
    explicit Laboratory(const RunRequest& request, Monitor monitor = {});

    const Experiment& experiment() const { return experiment_; }
    const Monitor& monitor() const { return monitor_; }
    const TrialPlan& plan() const { return *plan_; }
    const Displays& displays() const { return displays_; }
    const Inventory& inventory() const { return inventory_; }
    /// Everything for run.json. Observers' notes are there once instruct_observers() has run.
    const RunInfo& info() const { return info_; }

    /// What the observers cannot see or tell apart. To be quick, it trains no classifier of many
    /// types.
    Names quick_sight_notes() const;
    /// Trains classifiers and gives the observers their tasks. Call it once, before simulate().
    void instruct_observers();
    /// Any thread may run any trial, in any order, with the same result.
    Trial simulate(std::size_t index) const;
    /// The observer that made one of those trials.
    InstructedObserver subject_of(const Trial& trial) const;

private:
    void read_examples(Defaults& defaults, Factors factors);
    void describe_run(const RunRequest& request, const Defaults& defaults);

    Monitor monitor_;
    Experiment experiment_;
    std::uint64_t seed_;
    Displays displays_;
    Subjects subjects_;
    std::unique_ptr<TrialPlan> plan_;
    Inventory inventory_;
    std::optional<TaskSets> task_sets_;
    FirstPercepts first_percepts_;
    /// Trials that stand for all, of a number that is bounded.
    std::vector<PlannedTrial> sample_;
    RunInfo info_;
};

}  // namespace looknext

#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "data/table.hpp"
#include "experiments/display/display.hpp"
#include "experiments/subjects/practice.hpp"
#include "experiments/subjects/subjects.hpp"

namespace looknext {

/// What all the trials of a plan hold between them, each thing once, in the order of first use.
struct Inventory {
    struct Task {
        std::shared_ptr<const VirtualSubject> subject;
        std::shared_ptr<const Scene> scene;
    };
    /// A subject under one setting of the observer's factors.
    struct Member {
        std::string label;
        std::vector<std::string> factors;  ///< one for each of Subjects::variables_used()
        std::shared_ptr<const Population> population;
    };

    Practice practice;
    std::set<std::string> pictures;
    std::vector<Task> tasks;
    std::vector<Member> members;
    std::vector<std::string> member_factors;
};

/// Works out every trial's display and subject, and calls `check` on it.
Inventory take_inventory(const TrialPlan& plan, const Displays& displays, const Subjects& subjects,
                         const std::function<void(const PlannedTrial&, const Display&)>& check,
                         const Monitor& monitor);

/// subjects.csv: the parameters that each virtual subject drew.
Table subject_table(const Inventory& inventory, std::uint64_t seed);

}  // namespace looknext

#pragma once

#include <memory>
#include <vector>

#include "analysis/trial.hpp"
#include "model/observer.hpp"

namespace looknext {

/// An observer that has been given a trial's task.
struct BriefedObserver {
    std::shared_ptr<const Observer> observer;
    std::shared_ptr<const Goal> goal;
};

/// What an observer makes of one fixation of a recorded trial.
struct ReplayedFixation {
    std::vector<TimedPercept> seen;
    /// Where it would go next, at the moment when the recorded fixation ended.
    LandingMixture priority;
    std::vector<Inhibition> inhibition;
};

/// Leads an observer along the fixations of a trial, a person's or its own. The trial must have a
/// scene. There is one entry for each fixation.
std::vector<ReplayedFixation> replay(const Trial& trial, const BriefedObserver& subject);

}  // namespace looknext

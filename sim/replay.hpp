#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "core/memo.hpp"
#include "data/trial.hpp"
#include "model/observer.hpp"

namespace looknext {

/// An observer that has been given a trial's task.
struct InstructedObserver {
    std::shared_ptr<const Observer> observer;
    std::shared_ptr<const Goal> goal;
};

/// Percepts by scene, goal, frame and gaze, for trials that repeat a Scene object.
struct FirstPercepts : Memo<std::tuple<std::shared_ptr<const Scene>, std::shared_ptr<const Goal>,
                                       std::size_t, double, double>,
                            std::shared_ptr<const Percept>> {
    /// A percept counts once more for each 16 kB of its pixels, or each 16 of its objects.
    explicit FirstPercepts(std::size_t capacity = 4096)
        : Memo(capacity, [](const auto& percept) {
              return 1 + (percept->pixel_bytes >> 14) + percept->objects.size() / 16;
          }) {}
};

/// What an observer makes of one fixation of a recorded trial.
struct ReplayedFixation {
    FixationRecord visit;
    /// From the later of its start and the trial's, to its end. Missing if that was not recorded.
    double latency_ms = missing;
    std::vector<TimedPercept> seen;
    /// Where it would go next, at the moment when the recorded fixation ended.
    LandingMixture priority;
    /// The same at any time from the start of the fixation. It needs the observer.
    std::function<LandingMixture(double latency_ms)> priority_at;
    std::vector<Inhibition> inhibition;
};

/// When a trial begins: at time 0, or at its go signal if that comes sooner.
double start_time_ms(const Scene& scene);

/// Leads an observer along the fixations of a trial, a person's or its own. The trial must have a
/// scene. There is one entry for each fixation.
std::vector<ReplayedFixation> replay(const Trial& trial, const InstructedObserver& subject,
                                     const FirstPercepts* shared = nullptr);

}  // namespace looknext

#pragma once

#include <functional>
#include <vector>

#include "experiments/fit/observations.hpp"

namespace looknext {

/// The natural logarithm of how much likelier an observer makes a saccade than chance does. Chance
/// is a latency uniform on 0 to 1 s, and a landing uniform on the screen or among the items.
struct LogRatio {
    double latency = 0;
    double landing = 0;
};

struct Scoring {
    Scored scored = Scored::both;
    /// The share of latencies, and of landings, that is put down to chance. It bounds what one
    /// stray saccade can cost, and is the same for every observer.
    double lapse = 0.02;
};

/// One entry for each of the observations that `counts` admits.
std::vector<LogRatio> log_ratios(const Observer& observer,
                                 const std::vector<Observation>& observations,
                                 const Scoring& scoring,
                                 const std::function<bool(const Observation&)>& counts);

}  // namespace looknext

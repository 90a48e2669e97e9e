#include "model/priority/choice.hpp"

#include <algorithm>

namespace looknext {

void FixedDuration::declare(ParameterBinder bind) {
    bind(fixation_ms, "fixation_ms", "ms", 1, 10000,
         "the duration of every fixation; this observer has no model of time",
         "our choice: a typical fixation", ParameterScale::log);
}

void ChoiceOptions::declare(ParameterBinder bind) {
    inhibition.declare(bind);
    bind(sd_s, "sd_s", "1", 0, 10, "landing SDs as a share of the winner's semi-axes",
         "thesis Sec. 9.6")
        .fitted_by_default = true;
    duration.declare(bind);
}

LandingMixture landings_on(std::span<const Candidate> priority_map,
                           std::span<const Inhibition> inhibition, double sd_s) {
    LandingMixture mixture;
    for (const auto& [area, weight] : priority_map) {
        const double left = weight - inhibition_at(inhibition, area.center);
        if (left > 0) {
            const Covariance scatter = Covariance::along(
                polar(1, area.orientation_deg), sd_s * area.major_deg, sd_s * area.minor_deg);
            mixture.landings.push_back({left, area.center, scatter, area});
        }
    }
    return mixture;
}

NextSaccade saccade_to_first_offer(const ObserverInput& input, double fixation_ms,
                                   const std::function<LandingMixture(const Percept&)>& offer) {
    const double start_ms = input.history.back().onset_ms;
    auto frame = std::ranges::upper_bound(input.seen, start_ms, {}, &TimedPercept::onset_ms);
    if (frame != input.seen.begin()) {
        --frame;
    }
    LandingMixture mixture;
    double wait_ms = 0;
    for (; frame != input.seen.end(); ++frame) {
        mixture = offer(*frame->percept);
        if (mixture.total_weight() > 0) {
            wait_ms = std::max(0.0, frame->onset_ms - start_ms);
            break;
        }
    }
    mixture.half_extent = input.half_extent;
    return {Latency::fixed(wait_ms + fixation_ms),
            [chosen = std::move(mixture)](double /*latency_ms*/) { return chosen; }};
}

NextSaccade PriorityObserver::next_saccade(const ObserverInput& input) const {
    const std::vector<Inhibition> map = inhibition(input.history);
    return saccade_to_first_offer(
        input, options_.duration.fixation_ms, [&](const Percept& percept) {
            return landings_on(dynamic_cast<const PriorityPercept&>(percept).priority_map, map,
                               options_.sd_s);
        });
}

std::vector<Inhibition> PriorityObserver::inhibition(
    std::span<const FixationRecord> history) const {
    return inhibition_map(history, options_.inhibition);
}

}  // namespace looknext

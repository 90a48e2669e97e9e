#include "model/priority/choice.hpp"

#include <algorithm>

namespace looknext {

Parameter fixation_parameter() {
    return {.name = "fixation_ms",
            .unit = "ms",
            .standard = ChoiceOptions{}.fixation_ms,
            .least = 1,
            .most = 10000,
            .meaning = "the duration of every fixation; this observer has no model of time",
            .scale = ParameterScale::log};
}

ParameterTable choice_parameters() {
    return joined({inhibition_parameters(),
                   {{"sd_s", "1", ChoiceOptions{}.sd_s, 0, 10,
                     "landing SDs as a share of the winner's semi-axes"},
                    fixation_parameter()}});
}

ChoiceOptions choice_options(const ParameterSet& parameters) {
    return {inhibition_options(parameters), parameters.number("sd_s"),
            parameters.number("fixation_ms")};
}

LandingMixture landings_on(std::span<const Candidate> priority_map,
                           std::span<const Inhibition> inhibition, double sd_s) {
    LandingMixture mixture;
    for (const auto& [area, weight] : priority_map) {
        const double left = weight - inhibition_at(inhibition, area.center);
        if (left > 0) {
            const Scatter scatter = Scatter::along(polar(1, area.orientation_deg),
                                                   sd_s * area.major_deg, sd_s * area.minor_deg);
            mixture.landings.push_back({left, area.center, scatter, area});
        }
    }
    return mixture;
}

NextSaccade PriorityObserver::next_saccade(const Situation& situation) const {
    const double start_ms = situation.history.back().onset_ms;
    const std::vector<Inhibition> map = inhibition(situation.history);
    auto frame = std::ranges::upper_bound(situation.seen, start_ms, {}, &TimedPercept::onset_ms);
    if (frame != situation.seen.begin()) {
        --frame;
    }
    LandingMixture mixture;
    double wait_ms = 0;
    for (; frame != situation.seen.end(); ++frame) {
        const auto& percept = dynamic_cast<const PriorityPercept&>(*frame->percept);
        mixture = landings_on(percept.priority_map, map, options_.sd_s);
        if (!mixture.landings.empty()) {
            wait_ms = std::max(0.0, frame->onset_ms - start_ms);
            break;
        }
    }
    mixture.half_extent = situation.half_extent;
    return {Latency::fixed(wait_ms + options_.fixation_ms),
            [chosen = std::move(mixture)](double /*latency_ms*/) { return chosen; }};
}

std::vector<Inhibition> PriorityObserver::inhibition(std::span<const Visit> history) const {
    return inhibition_map(history, options_.inhibition);
}

}  // namespace looknext

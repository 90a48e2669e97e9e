#pragma once

#include "core/random.hpp"
#include "data/trial.hpp"

namespace looknext::test {

/// Simulated gaze whose saccades are known: minimum-jerk movements of the main sequence's duration.
struct MadeGaze {
    std::vector<Saccade> saccades;
    double end_ms = 0;

    /// From the centre, with every fifth saccade a blink in place.
    MadeGaze(int count, RandomStream& random) {
        PointDeg at;
        for (int i = 0; i < count; ++i) {
            const bool blink = i % 5 == 4;
            PointDeg to = at;
            while (!blink && distance_deg(to, at) < 3) {
                to = {random.uniform(-12, 12), random.uniform(-9, 9)};
            }
            end_ms += random.uniform(180, 400);
            saccades.push_back(
                {at, to, end_ms, blink ? 120 : 21 + 2.2 * distance_deg(to, at), missing, blink});
            end_ms += saccades.back().duration_ms;
            at = to;
        }
        end_ms += 300;
    }

    PointDeg at(double time_ms) const {
        const auto next = std::ranges::upper_bound(saccades, time_ms, {}, &Saccade::onset_ms);
        if (next == saccades.begin()) {
            return {};
        }
        const Saccade& last = next[-1];
        const double u = std::min(1.0, (time_ms - last.onset_ms) / last.duration_ms);
        return last.blink && u < 1
                   ? PointDeg{missing, missing}
                   : last.start + u * u * u * (10 - 15 * u + 6 * u * u) * (last.end - last.start);
    }
};

}  // namespace looknext::test

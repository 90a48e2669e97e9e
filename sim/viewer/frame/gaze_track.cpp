#include "sim/viewer/frame/gaze_track.hpp"

#include <algorithm>

#include "core/main_sequence.hpp"

namespace looknext::viewer {

GazeTrack::GazeTrack(std::span<const Fixation> fixations) {
    constexpr double typical_fixation_ms = 250;
    for (std::size_t i = 0; i < fixations.size(); ++i) {
        Stop stop{fixations[i].position, fixations[i].onset_ms, fixations[i].duration_ms, i};
        if (!std::isfinite(stop.position.x) && !std::isfinite(stop.position.y)) {
            ++left_out_;
            continue;
        }
        const auto flight_ms = [&](PointDeg other) {
            const double amplitude_deg = distance_deg(other, stop.position);
            return std::isfinite(amplitude_deg) ? saccade_duration_ms(amplitude_deg) : 0;
        };
        if (!std::isfinite(stop.onset_ms)) {
            stop.onset_ms = stops_.empty() ? 0 : end_ms() + flight_ms(stops_.back().position);
        } else if (!stops_.empty()) {
            stop.onset_ms = std::max(stop.onset_ms, stops_.back().onset_ms);
        }
        if (!std::isfinite(stop.duration_ms) && i + 1 < fixations.size()) {
            const Fixation& next = fixations[i + 1];
            stop.duration_ms = next.onset_ms - flight_ms(next.position) - stop.onset_ms;
        }
        if (!std::isfinite(stop.duration_ms)) {
            stop.duration_ms = typical_fixation_ms;
            times_assumed_ = true;
        }
        stop.duration_ms = std::max(stop.duration_ms, 0.0);
        end_ms_ = stop.end_ms();
        (std::isfinite(length_deg(stop.position)) ? stops_ : half_known_).push_back(stop);
    }
}

double GazeTrack::start_ms() const {
    constexpr double longest_wait_ms = 5000;
    return !stops_.empty() && (stops_.front().onset_ms > longest_wait_ms || end_ms() < 0)
               ? stops_.front().onset_ms
               : 0;
}

std::size_t GazeTrack::stop_at(double time_ms) const {
    const auto later = std::ranges::upper_bound(stops_, time_ms, {}, &Stop::onset_ms);
    return std::max<std::ptrdiff_t>(later - stops_.begin() - 1, 0);
}

// A saccade ends as the next fixation begins. It fills the gap between the two, unless the table
// leaves none or the gap is so long that it holds a blink.
PointDeg GazeTrack::gaze_at(double time_ms) const {
    const std::size_t index = stop_at(time_ms);
    const Stop& from = stops_[index];
    if (index + 1 == stops_.size() || time_ms < from.onset_ms) {
        return from.position;
    }
    const Stop& to = stops_[index + 1];
    const double usual_ms = saccade_duration_ms(distance_deg(from.position, to.position));
    const double gap_ms = to.onset_ms - from.end_ms();
    const double flight_ms = gap_ms > 1 && gap_ms < 3 * usual_ms
                                 ? gap_ms
                                 : std::min(usual_ms, to.onset_ms - from.onset_ms);
    return from.position + saccade_progress(1 - (to.onset_ms - time_ms) / flight_ms) *
                               (to.position - from.position);
}

}  // namespace looknext::viewer

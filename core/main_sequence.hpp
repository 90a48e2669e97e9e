#pragma once

#include <algorithm>

/// The kinematics of a saccade, shared by the simulation, the video and the exported samples.
namespace looknext {

/// The main sequence of Carpenter (1988): 21 ms plus 2.2 ms per degree.
constexpr double saccade_duration_ms(double amplitude_deg) {
    return 21 + 2.2 * amplitude_deg;
}

/// The share of the path covered at `phase`, the share of the duration: the minimum-jerk profile
/// 10 t^3 - 15 t^4 + 6 t^5.
constexpr double saccade_progress(double phase) {
    const double t = std::clamp(phase, 0.0, 1.0);
    return t * t * t * (10 + t * (6 * t - 15));
}

/// That profile peaks at 15/8 of the mean speed.
constexpr double saccade_peak_velocity_dps(double amplitude_deg) {
    return 15.0 / 8 * 1000 * amplitude_deg / saccade_duration_ms(amplitude_deg);
}

}  // namespace looknext

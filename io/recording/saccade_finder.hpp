#pragma once

#include <span>
#include <vector>

#include "core/units.hpp"

namespace looknext {

/// docs/import.md says what these were set on.
struct SaccadeThresholds {
    /// Velocity compares the mean gaze of this long before and after a moment. In noisy data the
    /// window widens until the median speed is `quiet_dps`.
    double window_ms = 4;
    double widest_window_ms = 20;
    double quiet_dps = 12;
    /// Each speed is the larger of a fixed one and a multiple of the median speed.
    double peak_dps = 40, peak_medians = 5;
    double onset_dps = 15, onset_medians = 3.75;
    double offset_dps = 12, offset_medians = 2;
    double least_amplitude_deg = 0.2;
    /// Unless it is over a degree.
    double shortest_ms = 8;
    /// A smaller movement this soon after a saccade is the eye's wobble.
    double oscillation_ms = 40;
    /// A loss of gaze up to this long, or of two samples, is bridged. A longer one is a blink.
    double dropout_ms = 20;
    /// Fast movement this close to a blink is the lid's.
    double lid_ms = 50;
    /// EyeLink also goes by acceleration, which starts a large saccade this much earlier.
    double large_peak_dps = 300, lead_ms = 1.9;
    /// People who label samples count the moment of arrival to the saccade.
    double arrival_ms = 2.6;
};

/// The samples from `first` up to, but not with, `last`.
struct FoundSaccade {
    std::size_t first = 0;
    std::size_t last = 0;
    double peak_velocity_dps = 0;
    bool is_blink = false;
};

/// The saccades and blinks in evenly spaced samples, in order and apart. Lost gaze is NaN.
std::vector<FoundSaccade> find_saccades(std::span<const PointDeg> gaze, double period_ms,
                                        const SaccadeThresholds& thresholds = {});

}  // namespace looknext

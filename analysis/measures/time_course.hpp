#pragma once

#include "analysis/measures/measure_table.hpp"

/// A measure as a smooth function of latency, without bins.
namespace looknext {

/// As a figure's x, it asks for that.
inline const std::string smooth_latency = "latency_ms";

/// Whether a measure is a mean with one value for each trial, as smoothing needs.
bool can_be_smoothed(const Measure& measure);

/// The SD of the kernel: a fifth of the latencies' interquartile range, and at least 10 ms.
double kernel_sd_ms(std::span<const TrialGroup> groups);

struct TimePoint {
    double latency_ms;
    Estimate estimate;
};

/// From the 2.5th to the 97.5th percentile of the group's latencies, in up to 60 points.
std::vector<TimePoint> time_course(const Measure& measure, const TrialGroup& group, double sd_ms);

}  // namespace looknext

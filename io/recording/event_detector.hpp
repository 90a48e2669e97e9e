#pragma once

#include <span>

#include "io/recording/event_stream.hpp"

namespace looknext {

struct FoundSaccade;

/// Turns a stream of raw samples into fixations, saccades and blinks, some seconds at a time.
class EventDetector {
public:
    EventDetector(std::string file, EventStream& events, ImportContext& context)
        : file_(std::move(file)), events_(events), context_(context) {}

    /// In the order of time. Lost gaze is NaN.
    void add(double time_ms, PointDeg gaze) {
        constexpr double pause_ms = 500;
        if (!times_ms_.empty() &&
            !(time_ms >= times_ms_.back() && time_ms < times_ms_.back() + pause_ms)) {
            finish();
        }
        times_ms_.push_back(time_ms);
        gaze_.push_back(gaze);
        ++samples_;
        lost_samples_ += is_lost(gaze) ? 1 : 0;
        if (times_ms_.size() >= detect_at_) {
            detect(false);
        }
    }
    /// At the end of the recording, or of a stretch of it.
    void finish();
    /// Every event that began before this is in the stream.
    double settled_until_ms() const { return times_ms_.empty() ? infinity : times_ms_[0]; }

private:
    static constexpr std::size_t batch = 16384;
    void detect(bool is_final);
    double period_ms() const;
    void space_evenly(double period_ms);
    PointDeg mean_gaze(std::size_t first, std::size_t last) const;
    void add_fixation(std::size_t first, std::size_t last, double period_ms);
    void add_saccade(const FoundSaccade& found, std::size_t still_from, std::size_t still_until,
                     double period_ms);

    std::string file_;
    EventStream& events_;
    ImportContext& context_;
    std::vector<double> times_ms_;
    std::vector<PointDeg> gaze_;
    std::size_t detect_at_ = batch;
    double resume_guard_ms_ = 0;
    std::size_t samples_ = 0;
    std::size_t lost_samples_ = 0;
};

/// The usual step between the times of samples, in their unit, or NaN if they do not rise. Steps
/// may be rounded, to 0 even, and some may be gaps.
double sampling_period(std::span<const double> times);
/// Trackers sample at 25 to 2500 Hz, so such a step tells seconds, ms and microseconds apart.
inline double ms_per_unit_of_period(double period) {
    return std::pow(1000.0, std::round(std::log10(4 / period) / 3));
}

}  // namespace looknext

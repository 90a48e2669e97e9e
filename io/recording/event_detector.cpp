#include "io/recording/event_detector.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/error.hpp"
#include "io/recording/saccade_finder.hpp"

namespace looknext {

double sampling_period(std::span<const double> times) {
    constexpr std::size_t enough = 512;
    times = times.first(std::min(times.size(), enough));
    std::vector<double> steps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] > times[i - 1]) {
            steps.push_back(times[i] - times[i - 1]);
        }
    }
    if (steps.empty()) {
        return missing;
    }
    const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
    std::ranges::nth_element(steps, middle);
    // Whole ms give steps of 1 and 2 at 600 Hz.
    const double longest = *middle * 1.5 + (*middle == 1 ? 1 : 0);
    double sum = 0;
    double count = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (const double step = times[i] - times[i - 1]; step >= 0 && step <= longest) {
            sum += step;
            ++count;
        }
    }
    return sum / count;
}

double EventDetector::period_ms() const {
    constexpr double fastest_hz = 10000;
    constexpr double slowest_hz = 25;
    constexpr std::size_t few = 10;
    const double period_ms = sampling_period(times_ms_);
    const double rate_hz = 1000 / period_ms;
    if (rate_hz >= slowest_hz && rate_hz <= fastest_hz) {
        return period_ms;
    }
    if (times_ms_.size() < few) {
        return missing;
    }
    throw InputError(
        "{}: the samples come at {:.3g} Hz; to find saccades in them, {} to {} Hz are needed. If "
        "their times have another unit, pass --time-unit",
        file_, rate_hz, slowest_hz, fastest_hz);
}

// Rows that are left out are lost samples. Times that were rounded to the same value are spread.
void EventDetector::space_evenly(double period_ms) {
    const auto is_uneven = [&](double before_ms, double time_ms) {
        return time_ms <= before_ms ||
               time_ms - before_ms > std::max(1.6 * period_ms, period_ms + 0.99);
    };
    if (std::ranges::adjacent_find(times_ms_, is_uneven) == times_ms_.end()) {
        return;
    }
    std::vector<double> times_ms{times_ms_[0]};
    std::vector<PointDeg> gaze{gaze_[0]};
    for (std::size_t i = 1; i < times_ms_.size(); ++i) {
        const double step_ms = times_ms_[i] - times_ms_[i - 1];
        const long steps =
            is_uneven(times_ms_[i - 1], times_ms_[i]) ? std::lround(step_ms / period_ms) : 1;
        for (long step = 1; step < steps; ++step) {
            times_ms.push_back(times_ms_[i - 1] +
                               step_ms * static_cast<double>(step) / static_cast<double>(steps));
            gaze.push_back({missing, missing});
        }
        times_ms.push_back(step_ms > 0 ? times_ms_[i] : times_ms_[i] + std::min(period_ms, 0.5));
        gaze.push_back(gaze_[i]);
        // Each gap is short, but a file of little else would swell.
        if (times_ms.size() > 20 * times_ms_.size() + batch) {
            throw InputError(
                "{}: the samples near {} ms are too uneven in time to find saccades in", file_,
                times_ms_[i]);
        }
    }
    times_ms_ = std::move(times_ms);
    gaze_ = std::move(gaze);
}

PointDeg EventDetector::mean_gaze(std::size_t first, std::size_t last) const {
    PointDeg sum;
    double count = 0;
    for (std::size_t i = first; i < last; ++i) {
        if (!is_lost(gaze_[i])) {
            sum = sum + gaze_[i];
            ++count;
        }
    }
    return {sum.x / count, sum.y / count};
}

void EventDetector::add_fixation(std::size_t first, std::size_t last, double period_ms) {
    if (const PointDeg position = mean_gaze(first, last); !is_lost(position)) {
        const double end_ms =
            last < times_ms_.size() ? times_ms_[last] : times_ms_.back() + period_ms;
        events_.add(Fixation{position, times_ms_[first], end_ms - times_ms_[first]});
    }
}

// It starts where the eye just was, and lands where it comes to rest.
void EventDetector::add_saccade(const FoundSaccade& found, std::size_t still_from,
                                std::size_t still_until, double period_ms) {
    const std::size_t settling = std::lround(20 / period_ms);
    const std::size_t rest =
        std::min(found.last + settling, std::midpoint(found.last, still_until));
    const double duration_ms = times_ms_[found.last] - times_ms_[found.first];
    events_.add(Saccade{
        mean_gaze(found.first - std::min(2 * settling, found.first - still_from), found.first + 1),
        mean_gaze(rest, std::max(rest + 1, std::min(still_until, rest + 2 * settling))),
        times_ms_[found.first], duration_ms, found.peak_velocity_dps, found.is_blink});
    context_.read.add("blinks", found.is_blink ? 1 : 0);
}

// The samples from the last saccade that is well before the end stay for the next round.
void EventDetector::detect(bool is_final) {
    constexpr double unsettled_ms = 500;
    constexpr std::size_t longest_fixation = 64 * batch;
    is_final = is_final || times_ms_.size() > longest_fixation;
    const double period = period_ms();
    std::size_t done = times_ms_.size();
    if (!std::isnan(period)) {
        space_evenly(period);
        const std::vector<FoundSaccade> found = find_saccades(gaze_, period);
        done = 0;
        for (std::size_t i = 0;
             i < found.size() &&
             (is_final || times_ms_[found[i].last] < times_ms_.back() - unsettled_ms);
             ++i) {
            // A round that begins in the wobble after a saccade would take that for another.
            if (times_ms_[found[i].first] - times_ms_[0] < resume_guard_ms_ && !found[i].is_blink) {
                continue;
            }
            add_fixation(done, found[i].first, period);
            add_saccade(found[i], done, i + 1 < found.size() ? found[i + 1].first : gaze_.size(),
                        period);
            done = found[i].last;
        }
        if (is_final) {
            add_fixation(done, gaze_.size(), period);
            done = gaze_.size();
        }
    } else {
        context_.dropped.add("samples that are too far from others in time", done);
    }
    resume_guard_ms_ = is_final   ? 0
                       : done > 0 ? SaccadeThresholds{}.oscillation_ms
                                  : resume_guard_ms_;
    times_ms_.erase(times_ms_.begin(), times_ms_.begin() + static_cast<std::ptrdiff_t>(done));
    gaze_.erase(gaze_.begin(), gaze_.begin() + static_cast<std::ptrdiff_t>(done));
    detect_at_ = 2 * times_ms_.size() + batch;
}

void EventDetector::finish() {
    if (!times_ms_.empty()) {
        detect(true);
        context_.read.add("samples", std::exchange(samples_, 0));
        context_.read.add("samples with lost gaze", std::exchange(lost_samples_, 0));
        context_.note("fixations, saccades and blinks were detected in the raw samples");
    }
}

}  // namespace looknext

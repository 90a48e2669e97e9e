#include "io/recording/saccade_finder.hpp"

#include <algorithm>

#include "data/trial.hpp"

namespace looknext {
namespace {

double median_of(double a, double b, double c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

/// Gaze without holes or spikes, and its velocity. Step i is from sample i - 1 to sample i.
class Trace {
public:
    Trace(std::span<const PointDeg> gaze, double period_ms, const SaccadeThresholds& thresholds)
        : period_ms_(period_ms), path_(gaze.begin(), gaze.end()), is_lost_(gaze.size()) {
        bridge_losses(thresholds.dropout_ms);
        remove_spikes();
        sums_.resize(size() + 1);
        for (std::size_t i = 0; i < size(); ++i) {
            sums_[i + 1] = sums_[i] + path_[i];
        }
        window_ = std::max<std::size_t>(1, samples_in(thresholds.window_ms));
        while ((noise_dps_ = median_speed_dps()) > thresholds.quiet_dps &&
               window_ < samples_in(thresholds.widest_window_ms)) {
            window_ += 1 + window_ / 4;
        }
    }

    double noise_dps() const { return noise_dps_; }
    std::size_t size() const { return path_.size(); }
    std::size_t samples_in(double time_ms) const { return std::lround(time_ms / period_ms_); }
    bool is_lost(std::size_t sample) const { return is_lost_[sample] != 0; }
    PointDeg at(std::size_t sample) const { return path_[sample]; }

    bool has_whole_window(std::size_t step) const {
        return step >= window_ && step + window_ <= size();
    }

    PointDeg velocity_dps(std::size_t step) const {
        const std::size_t window = std::min({window_, step, size() - step});
        const PointDeg change = sums_[step + window] - 2 * sums_[step] + sums_[step - window];
        return 1000 / (period_ms_ * static_cast<double>(window * window)) * change;
    }
    double speed_dps(std::size_t step) const { return length_deg(velocity_dps(step)); }

    /// Most of the time the eye is still, so this is the noise.
    double median_speed_dps() const {
        constexpr std::size_t enough = 512;
        std::vector<double> speeds{0};
        for (std::size_t step = 1; step < size(); step += 1 + size() / enough) {
            if (!is_lost(step)) {
                speeds.push_back(speed_dps(step));
            }
        }
        const auto middle = speeds.begin() + std::ssize(speeds) / 2;
        std::ranges::nth_element(speeds, middle);
        return *middle;
    }

private:
    void bridge_losses(double dropout_ms) {
        const auto is_nan = [](PointDeg point) { return std::isnan(point.x + point.y); };
        for (std::size_t first = 0; first < size(); ++first) {
            std::size_t last = first;
            while (last < size() && is_nan(path_[last])) {
                ++last;
            }
            if (last == first) {
                continue;
            }
            const PointDeg from = first > 0       ? path_[first - 1]
                                  : last < size() ? path_[last]
                                                  : PointDeg{};
            const PointDeg to = last < size() ? path_[last] : from;
            const auto count = static_cast<double>(last - first);
            for (std::size_t i = first; i < last; ++i) {
                path_[i] = from + static_cast<double>(i - first + 1) / (count + 1) * (to - from);
                is_lost_[i] = count > 2 && count * period_ms_ > dropout_ms ? 1 : 0;
            }
            first = last;
        }
    }

    void remove_spikes() {
        PointDeg before = path_[0];
        for (std::size_t i = 1; i + 1 < size(); ++i) {
            const PointDeg here = path_[i];
            path_[i] = {median_of(before.x, here.x, path_[i + 1].x),
                        median_of(before.y, here.y, path_[i + 1].y)};
            before = here;
        }
    }

    double period_ms_;
    std::vector<PointDeg> path_;
    std::vector<char> is_lost_;
    std::vector<PointDeg> sums_;
    std::size_t window_ = 1;
    double noise_dps_ = 0;
};

class Finder {
public:
    Finder(std::span<const PointDeg> gaze, double period_ms, const SaccadeThresholds& thresholds)
        : thresholds_(thresholds), trace_(gaze, period_ms, thresholds) {
        const double noise_dps = trace_.noise_dps();
        peak_dps_ = std::max(thresholds.peak_dps, thresholds.peak_medians * noise_dps);
        onset_dps_ = std::max(thresholds.onset_dps, thresholds.onset_medians * noise_dps);
        offset_dps_ = std::max(thresholds.offset_dps, thresholds.offset_medians * noise_dps);
    }

    std::vector<FoundSaccade> find() && {
        for (std::size_t step = 1; step < trace_.size(); ++step) {
            if (trace_.is_lost(step)) {
                step = add_blink(step);
            } else if (trace_.has_whole_window(step) && is_fast(step)) {
                step = add_movement(step);
            }
        }
        return std::move(found_);
    }

private:
    bool is_fast(std::size_t step) const {
        const PointDeg velocity = trace_.velocity_dps(step);
        return dot(velocity, velocity) > square(peak_dps_);
    }
    std::size_t free_from() const { return found_.empty() ? 0 : found_.back().last; }
    double amplitude_deg(const FoundSaccade& saccade) const {
        return distance_deg(trace_.at(saccade.first), trace_.at(saccade.last));
    }

    /// A saccade lasts while the eye goes on in its direction, so the rebound is no part of it.
    std::size_t add_movement(std::size_t step) {
        FoundSaccade saccade{step - 1, step, trace_.speed_dps(step)};
        while (saccade.first > free_from() && trace_.speed_dps(saccade.first) > onset_dps_) {
            --saccade.first;
        }
        for (std::size_t next = step + 1; next < trace_.size() && !trace_.is_lost(next); ++next) {
            const PointDeg way = trace_.at(next) - trace_.at(saccade.first);
            if (dot(trace_.velocity_dps(next), way) < offset_dps_ * length_deg(way) ||
                trace_.speed_dps(next) < offset_dps_) {
                break;
            }
            saccade.last = next;
            saccade.peak_velocity_dps = std::max(saccade.peak_velocity_dps, trace_.speed_dps(next));
        }
        if (saccade.peak_velocity_dps > thresholds_.large_peak_dps) {
            saccade.first -=
                std::min(saccade.first - free_from(), trace_.samples_in(thresholds_.lead_ms));
        }
        // The window starts it early, which shows only in data without any noise.
        while (trace_.noise_dps() < 1e-3 && saccade.first + 1 < saccade.last &&
               trace_.at(saccade.first) == trace_.at(saccade.first + 1)) {
            ++saccade.first;
        }
        const bool is_brief =
            saccade.last - saccade.first < trace_.samples_in(thresholds_.shortest_ms);
        if (amplitude_deg(saccade) < (is_brief ? 1 : thresholds_.least_amplitude_deg)) {
            return saccade.last;
        }
        saccade.last =
            std::min(trace_.size() - 1, saccade.last + trace_.samples_in(thresholds_.arrival_ms));
        if (found_.empty() ||
            saccade.first > free_from() + trace_.samples_in(thresholds_.oscillation_ms)) {
            found_.push_back(saccade);
        } else if (amplitude_deg(saccade) > amplitude_deg(found_.back())) {
            // The one before was only its run-up.
            if (found_.back().is_blink || saccade.first > free_from()) {
                found_.push_back(saccade);
            } else {
                saccade.first = found_.back().first;
                found_.back() = saccade;
            }
        }
        return saccade.last;
    }

    std::size_t add_blink(std::size_t step) {
        const std::size_t lid = trace_.samples_in(thresholds_.lid_ms);
        FoundSaccade blink{step - 1, step, missing, true};
        while (blink.first > free_from() && trace_.speed_dps(blink.first) > onset_dps_) {
            --blink.first;
        }
        while (!found_.empty() && blink.first <= free_from() + lid / 2) {
            blink.first = found_.back().first;
            found_.pop_back();
        }
        for (std::size_t next = step; next < trace_.size() && next <= blink.last + lid; ++next) {
            if (trace_.is_lost(next) || trace_.is_lost(next - 1) || is_fast(next)) {
                blink.last = next;
            }
        }
        found_.push_back(blink);
        return blink.last;
    }

    const SaccadeThresholds& thresholds_;
    Trace trace_;
    double peak_dps_ = 0;
    double onset_dps_ = 0;
    double offset_dps_ = 0;
    std::vector<FoundSaccade> found_;
};

}  // namespace

std::vector<FoundSaccade> find_saccades(std::span<const PointDeg> gaze, double period_ms,
                                        const SaccadeThresholds& thresholds) {
    return gaze.empty() ? std::vector<FoundSaccade>{} : Finder(gaze, period_ms, thresholds).find();
}

}  // namespace looknext

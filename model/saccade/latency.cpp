#include "model/saccade/latency.hpp"

#include <algorithm>

#include "core/units.hpp"

namespace looknext {

struct Latency::Hazard {
    std::vector<double> per_ms;
    std::move_only_function<std::optional<double>()> next;

    bool has(std::size_t step) {
        while (step >= per_ms.size() && next) {
            if (const std::optional<double> value = next()) {
                per_ms.push_back(*value);
            } else {
                next = nullptr;
            }
        }
        return step < per_ms.size();
    }
};

Latency Latency::fixed(double duration_ms) {
    Latency latency;
    latency.start_ms_ = duration_ms;
    return latency;
}

Latency Latency::hazard(double start_ms, double step_ms, std::vector<double> per_ms) {
    Latency latency;
    latency.start_ms_ = start_ms;
    latency.step_ms_ = step_ms;
    latency.hazard_ = std::make_shared<Hazard>(std::move(per_ms));
    return latency;
}

Latency Latency::hazard(double start_ms, double step_ms,
                        std::move_only_function<std::optional<double>()> next) {
    constexpr std::size_t usual_steps = 64;
    Latency latency = hazard(start_ms, step_ms, std::vector<double>());
    latency.hazard_->per_ms.reserve(usual_steps);
    latency.hazard_->next = std::move(next);
    return latency;
}

double Latency::sample_ms(RandomStream& random) const {
    // A fixed latency makes the draw too, so that all observers use their random numbers alike.
    return at_score_ms(random.normal());
}

double Latency::at_score_ms(double z) const {
    return has_density() ? exceeded_with_ms(0.5 * std::erfc(-z / std::numbers::sqrt2)) : start_ms_;
}

// Within a step, the integral h x + slope x^2 / 2 has to reach what is left of -ln(chance).
double Latency::exceeded_with_ms(double chance) const {
    const std::vector<double>& per_ms = hazard_->per_ms;
    double left = -std::log(chance);
    std::size_t step = 0;
    for (; hazard_->has(step + 1); ++step) {
        const double whole = 0.5 * (per_ms[step] + per_ms[step + 1]) * step_ms_;
        if (whole > left) {
            break;
        }
        left -= whole;
    }
    const double h = per_ms[step];
    const double slope = hazard_->has(step + 1) ? (per_ms[step + 1] - h) / step_ms_ : 0;
    const double twice_mean = h + std::sqrt(std::max(0.0, square(h) + 2 * slope * left));
    return twice_mean > 0 ? start_ms_ + static_cast<double>(step) * step_ms_ + 2 * left / twice_mean
                          : infinity;
}

double Latency::density(double latency_ms) const {
    double left_ms = latency_ms - start_ms_;
    if (left_ms < 0) {
        return 0;
    }
    const std::vector<double>& per_ms = hazard_->per_ms;
    double integral = 0;
    std::size_t step = 0;
    for (; hazard_->has(step + 1) && left_ms >= step_ms_; ++step, left_ms -= step_ms_) {
        integral += 0.5 * (per_ms[step] + per_ms[step + 1]) * step_ms_;
    }
    const double h = hazard_->has(step + 1)
                         ? std::lerp(per_ms[step], per_ms[step + 1], left_ms / step_ms_)
                         : per_ms[step];
    return h * std::exp(-integral - 0.5 * (per_ms[step] + h) * left_ms);
}

}  // namespace looknext

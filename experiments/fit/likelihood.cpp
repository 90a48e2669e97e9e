#include "experiments/fit/likelihood.hpp"

#include <algorithm>

namespace looknext {
namespace {

/// The share of a landing that counts for the first of `items`, which are in order of their
/// distance from it. Each item gets a share in proportion to a Gaussian of the landing's spread
/// about its aim.
double share_of_first(std::span<const PointDeg> items, const Landing& landing, double error_deg) {
    constexpr double negligible = 12;
    const auto squared = [](PointDeg step) { return dot(step, step); };
    const double twice_variance =
        landing.scatter.xx + landing.scatter.yy + 2 * square(error_deg) + 1e-9;
    const double own = squared(items[0] - landing.aim.center);
    const double reach = square(std::sqrt(own) + std::sqrt(own + negligible * twice_variance));
    double sum = 1;
    for (const PointDeg other : items.subspan(1)) {
        const double lead = (own - squared(other - landing.aim.center)) / twice_variance;
        if (lead > negligible) {
            return 0;
        }
        if (squared(other - items[0]) > reach) {
            break;
        }
        sum += lead > -negligible ? std::exp(lead) : 0;
    }
    return 1 / sum;
}

/// What an observer expects of one fixation.
class Prediction {
public:
    Prediction(const Observer& observer, const ObservedTrial& trial, std::size_t fixation,
               const Memory* memory, const Scoring& scoring)
        : scoring_(scoring),
          half_extent_(trial.scene->screen.half_extent()),
          first_(fixation == 0),
          next_(observer.next_saccade({trial.observations[fixation].seen,
                                       std::span(trial.history).first(fixation + 1), half_extent_,
                                       trial.scene->mask.window_radius_deg,
                                       trial.scene->mask.scotoma_radius_deg, memory})) {}

    const std::shared_ptr<const Memory>& memory() const { return next_.memory; }

    LogRatio score(const Observation& observation) {
        constexpr double chance_span_ms = 1000;
        if (scoring_.scored.latency && !std::isnan(observation.latency_ms) &&
            next_.latency.has_density()) {
            return {&observation,
                    with_lapse(chance_span_ms * next_.latency.density(observation.latency_ms)),
                    with_lapse(landing_ratio(landing_at(observation.latency_ms), observation))};
        }
        if (over_latencies_.empty()) {
            integrate_latency();
        }
        double ratio = 0;
        for (const auto& [weight, mixture] : over_latencies_) {
            ratio += weight * landing_ratio(mixture, observation);
        }
        return {&observation, missing, with_lapse(ratio)};
    }

private:
    double with_lapse(double ratio) const {
        return std::log(std::lerp(ratio, 1.0, scoring_.lapse));
    }

    LandingMixture landing_at(double latency_ms) const {
        return std::isfinite(latency_ms) ? next_.landing(latency_ms) : LandingMixture{};
    }

    /// The landing whatever the latency: three-point Gauss-Hermite quadrature over its normal
    /// score.
    void integrate_latency() {
        const bool varies = next_.latency.has_density();
        over_latencies_.emplace_back(varies ? 2.0 / 3 : 1, landing_at(next_.latency.median_ms()));
        if (varies) {
            for (const double z : {-std::numbers::sqrt3, std::numbers::sqrt3}) {
                over_latencies_.emplace_back(1.0 / 6, landing_at(next_.latency.at_score_ms(z)));
            }
        }
    }

    // An observer that sees nothing to look at is scored as guessing.
    double landing_ratio(const LandingMixture& mixture, const Observation& observation) const {
        const double total = mixture.total_weight();
        if (!(total > 0) || (scoring_.scored.item && observation.items.empty())) {
            return 1;
        }
        if (!scoring_.scored.item) {
            return mixture.density(observation.landing, scoring_.tracker_error_deg) *
                   (observation.landing.x_deg ? 2 * half_extent_.x : 1) *
                   (observation.landing.y_deg ? 2 * half_extent_.y : 1);
        }
        double weight = mixture.map ? mixture.map->share_nearest(observation.items) : 0;
        for (const Landing& landing : mixture.landings) {
            weight += landing.weight *
                      share_of_first(observation.items, landing, scoring_.tracker_error_deg);
        }
        // A later saccade leaves one of the items, so chance has one fewer to choose from.
        const auto choices = static_cast<double>(
            std::max<long>(1, std::ssize(observation.items) - (first_ ? 0 : 1)));
        return (choices * weight + mixture.uniform_weight) / total;
    }

    const Scoring& scoring_;
    PointDeg half_extent_;
    bool first_;
    NextSaccade next_;
    std::vector<std::pair<double, LandingMixture>> over_latencies_;
};

bool begin_alike(const ObservedTrial& a, const ObservedTrial& b) {
    return std::ranges::equal(a.observations[0].seen, b.observations[0].seen, {},
                              &TimedPercept::percept, &TimedPercept::percept);
}

}  // namespace

std::vector<LogRatio> log_ratios(const Observer& observer, std::span<const ObservedTrial> trials,
                                 const Scoring& scoring,
                                 const std::function<bool(const ObservedTrial&)>& counts) {
    std::vector<LogRatio> ratios;
    const ObservedTrial* previous = nullptr;
    std::optional<Prediction> first;
    std::optional<Prediction> later;
    for (const ObservedTrial& trial : trials) {
        if (counts && !counts(trial)) {
            continue;
        }
        if (previous == nullptr || !begin_alike(*previous, trial)) {
            first.emplace(observer, trial, 0, nullptr, scoring);
        }
        previous = &trial;
        Prediction* prediction = &*first;
        for (std::size_t i = 0; i < trial.observations.size(); ++i) {
            if (i > 0) {
                const std::shared_ptr<const Memory> memory = prediction->memory();
                prediction = &later.emplace(observer, trial, i, memory.get(), scoring);
            }
            if (trial.observations[i].saccade != 0) {
                ratios.push_back(prediction->score(trial.observations[i]));
            }
        }
    }
    return ratios;
}

}  // namespace looknext

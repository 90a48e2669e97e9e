#include "model/observers/timed/hazard.hpp"

#include <algorithm>

#include <boost/math/special_functions/trigamma.hpp>

namespace looknext::timed {
namespace {

/// Sums over candidates, each weighted by its drive.
struct Totals {
    double drive = 0;
    double allowed = 0;
    double speed = 0;
    PointDeg direction;

    void add(double weight, const Totals& part) {
        drive += weight * part.drive;
        allowed += weight * part.allowed;
        speed += weight * part.speed;
        direction = direction + weight * part.direction;
    }
};

/// Follows the readiness through the phases of one fixation.
class Race {
public:
    Race(double pending, const Readiness& readiness, const Options& options)
        : readiness_(readiness),
          options_(options),
          readiness_ms_(options.carryover * pending * readiness.threshold_ms()),
          spread_(std::lerp(1.0, options.self_paced_spread, pending)) {}

    // The totals are linear in the courses, so a step costs the same for any number of candidates.
    void begin(const Phase& phase, bool is_first) {
        phase_ = &phase;
        by_course_.assign(phase.courses.size(), {});
        for (const Candidate& one : phase.candidates) {
            by_course_[one.stimulus.course].add(one.stimulus.height,
                                                {1, one.allowed, one.speed, one.direction});
            by_course_[one.goal.course].add(one.goal.height, {1, 1, one.speed, one.direction});
        }
        if (phase.restarts) {
            readiness_ms_ = 0;
            spread_ = 1;
        }
        if (!is_first && readiness_ms_ > 0 && phase.change > 0) {
            interruptions_.push_back(&phase);
        }
    }

    /// Moves on to this moment, `elapsed_ms` after the last, and gives the hazard there.
    double advance(double time_ms, double elapsed_ms) {
        Totals now;
        for (std::size_t k = 0; k < by_course_.size(); ++k) {
            if (by_course_[k].drive > 0) {
                now.add(phase_->courses[k].at(time_ms, options_), by_course_[k]);
            }
        }
        if (!(now.drive > 1e-100)) {
            speed_ = 0;
            return 0;
        }
        // The length of the mean direction is 1 when all pull one way, and 0 for opposite equals.
        const double agreement = dot(now.direction, now.direction) / square(now.drive);
        const double lingering =
            phase_->released_activity == 0
                ? 0
                : std::exp((phase_->released_ms + options_.dead_time_ms - time_ms) /
                           options_.fovea_decay_ms);
        const double activity =
            std::max(phase_->fixation_activity, phase_->released_activity * lingering);
        const double speed =
            now.speed / (now.drive + options_.half_drive) * unpaused(time_ms) /
            (1 + options_.remote_slowing * (1 - agreement) + options_.fovea_slowing * activity);
        readiness_ms_ += 0.5 * (speed_ + speed) * elapsed_ms;
        speed_ = speed;
        return speed * now.allowed / now.drive *
               (readiness_.hazard_per_ms(readiness_ms_, spread_) +
                express_per_ms(phase_->released_activity * (1 - lingering) * agreement));
    }

private:
    /// Rises from 0 to a peak of 1 at x = 1, and has all but gone at x = 2.5.
    static double bump(double x) {
        return x > 0 && x < 5 ? square(x) * std::exp(1 - square(x)) : 0;
    }

    double unpaused(double time_ms) const {
        double pause = 0;
        for (const Phase* phase : interruptions_) {
            pause = std::max(
                pause, phase->change * bump((time_ms - phase->onset_ms - options_.dead_time_ms) /
                                            options_.pause_peak_ms));
        }
        return 1 - options_.pause_depth * pause;
    }

    // With fixation released, the first rise of a drive may itself set the eye off.
    double express_per_ms(double release) const {
        return release > 0 ? release * options_.express_per_s / 1000 *
                                 bump(readiness_ms_ / options_.pause_peak_ms)
                           : 0;
    }

    const Readiness& readiness_;
    const Options& options_;
    const Phase* phase_ = nullptr;
    std::vector<const Phase*> interruptions_;
    std::vector<Totals> by_course_;
    double readiness_ms_;
    double spread_;
    double speed_ = 0;
};

}  // namespace

// At full speed the chance to last beyond u is (1 + exp((u - threshold) / scale))^-ceiling. This is
// the generalised logistic distribution, whose variance is scale^2 (trigamma(1) +
// trigamma(ceiling)) and whose median lies scale ln(2^(1 / ceiling) - 1) beyond the threshold.
Readiness::Readiness(const Options& options) : ceiling_(options.hazard_ceiling) {
    const double median_ms = 1000 / options.rate_per_s;
    scale_ms_ = options.rate_variation * median_ms /
                std::sqrt(boost::math::trigamma(1.0) + boost::math::trigamma(ceiling_));
    // A drive is still 0 at the first step, which costs half a step.
    threshold_ms_ = median_ms - options.dead_time_ms - hazard_step_ms / 2 -
                    scale_ms_ * std::log(std::exp2(1 / ceiling_) - 1);
}

Latency saccade_latency(std::shared_ptr<const std::vector<Phase>> shared, double onset_ms,
                        double pending, const Readiness& readiness, const Options& options) {
    // The hazard is taken as constant once the eye has all but surely gone, or long after the last
    // change.
    constexpr double sure = 6;
    constexpr double settled_ms = 4000;
    const double end_ms = std::max(onset_ms, shared->back().onset_ms) + settled_ms;
    Race race(pending, readiness, options);
    race.begin(shared->front(), true);
    return Latency::hazard(
        options.dead_time_ms, hazard_step_ms,
        [=, &options, phases = std::move(shared), race = std::move(race), next = 1UZ,
         integral = 0.0, time_ms = onset_ms] mutable -> std::optional<double> {
            if (!(integral < sure && time_ms < end_ms)) {
                return std::nullopt;
            }
            for (; next < phases->size() && (*phases)[next].onset_ms <= time_ms; ++next) {
                race.begin((*phases)[next], false);
            }
            const double per_ms = race.advance(time_ms + options.dead_time_ms,
                                               time_ms == onset_ms ? 0 : hazard_step_ms);
            integral += per_ms * hazard_step_ms;
            time_ms += hazard_step_ms;
            return per_ms;
        });
}

}  // namespace looknext::timed

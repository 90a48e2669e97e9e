#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/random.hpp"

namespace looknext {

/// How long a fixation lasts, from its start. It may be infinity: nothing moves the eye.
class Latency {
public:
    /// For an observer that has no model of time.
    static Latency fixed(double duration_ms);
    /// From a hazard h(t): the chance per ms of a saccade, given none so far. It is 0 before
    /// `start_ms`, runs straight between the values given for every `step_ms` from there, and keeps
    /// the last. The density is h(t) exp(-integral of h).
    static Latency hazard(double start_ms, double step_ms, std::vector<double> per_ms);
    /// The same, where each call of `next` gives a further value, or none after the last. It is
    /// asked only as far as is needed, so such a latency and its copies are for one thread.
    static Latency hazard(double start_ms, double step_ms,
                          std::move_only_function<std::optional<double>()> next);

    bool has_density() const { return hazard_ != nullptr; }
    double sample_ms(RandomStream& random) const;
    /// The latency that is exceeded with the chance Phi(z). It falls as z rises.
    double at_score_ms(double z) const;
    double median_ms() const { return at_score_ms(0); }
    /// Per ms. Only if has_density().
    double density(double latency_ms) const;

private:
    double exceeded_with_ms(double chance) const;

    double start_ms_ = 0;
    double step_ms_ = 0;
    struct Hazard;
    std::shared_ptr<Hazard> hazard_;
};

}  // namespace looknext

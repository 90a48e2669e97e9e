#pragma once

#include <vector>

#include "core/random.hpp"

namespace looknext {

/// How long a fixation lasts, from its start.
class Latency {
public:
    /// From `start_ms` on, the decision signal rises by `rate_per_s` on average.
    struct Stretch {
        double start_ms = 0;
        double rate_per_s = 0;
    };

    /// For an observer that has no model of time.
    static Latency fixed(double duration_ms);
    /// A signal that rises from 0 to 1 (LATER). Its rate is that of the present stretch plus one
    /// normal draw for the whole fixation, so with one stretch the latency is reciprocal-normal.
    static Latency race(std::vector<Stretch> stretches, double rate_sd_per_s);

    bool has_density() const { return !stretches_.empty(); }
    double sample_ms(RandomStream& random) const;
    double median_ms() const;
    /// Per ms. Only if has_density().
    double density(double latency_ms) const;

private:
    double fixed_ms_ = 0;
    std::vector<Stretch> stretches_;
    double rate_sd_per_s_ = 0;
};

}  // namespace looknext

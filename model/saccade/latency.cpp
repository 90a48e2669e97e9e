#include "model/saccade/latency.hpp"

namespace looknext {

Latency Latency::fixed(double duration_ms) {
    Latency latency;
    latency.fixed_ms_ = duration_ms;
    return latency;
}

double Latency::sample_ms(RandomStream& /*random*/) const {
    return fixed_ms_;
}

double Latency::median_ms() const {
    return fixed_ms_;
}

}  // namespace looknext

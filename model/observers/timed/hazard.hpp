#pragma once

#include <memory>

#include "model/observers/timed/drives.hpp"
#include "model/saccade/latency.hpp"

/// When the eye goes.
namespace looknext::timed {

/// The hazard is worked out at this spacing.
inline constexpr double hazard_step_ms = 8;

/// The hazard per ms at full speed is ceiling / scale * logistic((u - threshold) / scale), where
/// the readiness u is the integral of the speed, in ms.
class Readiness {
public:
    explicit Readiness(const Options& options);

    double threshold_ms() const { return threshold_ms_; }
    /// With a scale that is `spread` times as wide.
    double hazard_per_ms(double readiness_ms, double spread) const {
        const double scale_ms = spread * scale_ms_;
        return ceiling_ / scale_ms * logistic((readiness_ms - threshold_ms_) / scale_ms);
    }

private:
    double ceiling_;
    double scale_ms_;
    double threshold_ms_;
};

/// Of a fixation that begins at `onset_ms`, with the share `pending` of its goal drive there from
/// before. The first phase is that of the frame that is on the screen then.
Latency saccade_latency(std::shared_ptr<const std::vector<Phase>> phases, double onset_ms,
                        double pending, const Readiness& readiness, const Options& options);

}  // namespace looknext::timed

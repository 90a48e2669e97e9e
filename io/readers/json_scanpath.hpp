#pragma once

#include <functional>

#include "core/json.hpp"
#include "io/import/context.hpp"

namespace looknext {

/// The lists X and Y, and T of durations, which ViSioNS has from COCO-Search18. They have no
/// onsets.
inline void read_scanpath(const JsonObject& scanpath,
                          const std::function<PointDeg(double, double)>& gaze_at,
                          RecordedTrial& trial, ImportContext& context) {
    const std::vector<double> xs = scanpath.list("X");
    const std::vector<double> ys = scanpath.list("Y", xs.size());
    std::vector<double> durations_ms =
        scanpath.has("T") ? scanpath.list("T") : std::vector<double>{};
    if (durations_ms.size() != xs.size()) {
        context.dropped.add("lists of durations that are not as long as their scanpath",
                            durations_ms.empty() ? 0 : 1);
        durations_ms.assign(xs.size(), missing);
    }
    for (std::size_t i = 0; i < xs.size(); ++i) {
        trial.fixations.push_back({gaze_at(xs[i], ys[i]), missing, durations_ms[i]});
    }
    context.read.add("fixations", xs.size());
    trial.lacks_saccades = true;
}

}  // namespace looknext

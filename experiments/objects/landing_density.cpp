#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/erf.hpp>

#include "core/main_sequence.hpp"
#include "experiments/objects/instructed_picture.hpp"
#include "model/saccade/landing_raster.hpp"
#include "sim/trial_loop.hpp"

namespace looknext {
namespace {

/// Gauss-Legendre quadrature over the chance of a longer latency: pairs of weight and latency.
std::vector<std::pair<double, double>> latencies_of(const Latency& latency) {
    if (!latency.has_density()) {
        return {{1, latency.median_ms()}};
    }
    using Rule = boost::math::quadrature::gauss<double, 20>;
    std::vector<std::pair<double, double>> nodes;
    for (const auto [x, weight] : std::views::zip(Rule::abscissa(), Rule::weights())) {
        const double z = std::numbers::sqrt2 * boost::math::erf_inv(x);
        nodes.insert(nodes.end(),
                     {{weight, latency.at_score_ms(-z)}, {weight, latency.at_score_ms(z)}});
    }
    return nodes;
}

}  // namespace

std::vector<double> next_landing_density(const PictureTask& task,
                                         const std::vector<Fixation>& history,
                                         std::optional<double> latency_ms, const Monitor& monitor) {
    const InstructedPicture instructed = instruct(task, monitor);
    FrameSequence frames(instructed.scene, instructed.subject);
    FixationRecord visit{history.at(0).position, 0, aim_at_point(history[0].position)};
    NextSaccade next;
    for (std::size_t i = 0;; ++i) {
        monitor.stop_if_asked();
        frames.fixate(visit, next.memory);
        next = frames.observer().next_saccade(frames.input());
        if (i + 1 == history.size()) {
            break;
        }
        const double usual_ms = next.latency.median_ms();
        const double lasted_ms = !std::isnan(history[i].duration_ms) ? history[i].duration_ms
                                 : std::isfinite(usual_ms) ? usual_ms
                                                           : TrialRules().final_fixation_ms;
        const PointDeg gaze = history[i + 1].position;
        visit = {gaze,
                 visit.onset_ms + lasted_ms + saccade_duration_ms(distance_deg(visit.gaze, gaze)),
                 next.landing(lasted_ms).likeliest_aim(gaze)};
    }
    LandingRaster raster(instructed.scene->screen);
    for (const auto& [weight, at_ms] :
         latencies_of(latency_ms ? Latency::fixed(*latency_ms) : next.latency)) {
        if (std::isfinite(at_ms)) {
            raster.add(next.landing(at_ms), weight);
        }
    }
    if (std::optional<std::vector<double>> shares = raster.shares()) {
        return *std::move(shares);
    }
    monitor.note(
        fmt::format("The observer {} has nothing to look at on this picture, so all pixels get the "
                    "same chance.",
                    instructed.model));
    raster.add({.uniform_weight = 1, .half_extent = instructed.scene->screen.half_extent()}, 1);
    return raster.shares().value();
}

}  // namespace looknext

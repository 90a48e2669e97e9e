#include "model/timed/guidance.hpp"

#include <algorithm>
#include <numeric>

namespace looknext::timed {
namespace {

constexpr double eighth_power(double x) {
    return square(square(square(x)));
}

/// What all fixations so far have yielded on an object.
struct Exposure {
    double looks = 0;  ///< in foveal looks
    /// The chance that its details have been taken in and are still remembered.
    double scrutiny = 0;
    /// The chance that they have been taken in at all.
    double coverage = 0;
};

Exposure exposure(PointDeg position, double reach, const Situation& situation,
                  const Options& options) {
    Exposure sum;
    for (const Visit& visit : situation.history) {
        sum.looks *= options.evidence_memory;
        sum.scrutiny *= options.scrutiny_memory;
        const double eccentricity_deg = distance_deg(position, visit.gaze);
        if (eccentricity_deg < situation.window_radius_deg || &visit == &situation.history.back()) {
            sum.looks += 1 / (1 + square(eccentricity_deg / (reach * options.acuity_half_deg)));
            const double taken_in =
                std::exp(-eighth_power(eccentricity_deg / (reach * options.scrutiny_radius_deg)));
            sum.scrutiny += (1 - sum.scrutiny) * taken_in;
            sum.coverage += (1 - sum.coverage) * taken_in;
        }
    }
    return sum;
}

// Minus the logarithm of eta = (1 + S)^-evidence_power, with S the weighted sum of differences.
double evidence_against(const PerDimension& mismatch, double looks, const Options& options) {
    const double sum = looks * std::inner_product(mismatch.begin(), mismatch.end(),
                                                  options.sensitivity.begin(), 0.0);
    return options.evidence_power * std::log1p(sum);
}

// Falls from 95% to 5% between 0.7 and 1.45 times the criterion. Where nothing else is at all like
// the target, a rough likeness will do, so a target may be turned or scaled a little.
double acceptance(const PerDimension& mismatch, double rival_mismatch, const Options& options) {
    const double criterion =
        std::max(options.recognition_criterion, options.recognition_margin * rival_mismatch);
    return 1 / (1 + eighth_power(scrutinized(mismatch) / criterion));
}

/// Whether an object may go on behind the edge of a window, so that only its colour is known.
bool cut_by_mask(const Ellipse& area, const Situation& situation, const Options& options) {
    const double eccentricity_deg = distance_deg(area.center, situation.history.back().gaze);
    return eccentricity_deg > options.inspection_radius_deg &&
           eccentricity_deg + area.major_deg > situation.window_radius_deg;
}

}  // namespace

Guidance guidance(const FigurePercept& percept, std::size_t i, const Situation& situation,
                  const Options& options) {
    const double salience = std::exp(options.salience_power * percept.extras[i].log_salience);
    const std::size_t targets = percept.pertinences.size();
    Guidance guide{salience, salience};
    if (targets > 0) {
        guide = {};
        const auto [looks, scrutiny, coverage] =
            exposure(percept.objects[i].ellipse.center, percept.cluttered ? options.crowding : 1,
                     situation, options);
        for (std::size_t t = 0; t < targets; ++t) {
            PerDimension mismatch = percept.mismatches[i * targets + t];
            if (cut_by_mask(percept.objects[i].ellipse, situation, options)) {
                std::fill(mismatch.begin() + dimension::size, mismatch.end(), 0);
            }
            const double pertinence = percept.pertinences[t];
            const double against = evidence_against(mismatch, looks, options) *
                                   (situation.history.size() > 1 ? options.later_guidance : 1);
            const double accepted = acceptance(mismatch, percept.rival_mismatches[t], options);
            guide.early += pertinence * salience * std::exp(-options.early_guidance * against);
            guide.late += pertinence * std::exp(-against) * (1 - scrutiny * (1 - accepted));
            guide.promise = std::max(
                guide.promise,
                pertinence > 0 ? std::max(std::exp(-against) * (1 - coverage), accepted) : 0);
            guide.p_accepted = std::max(guide.p_accepted, pertinence > 0 ? accepted : 0);
        }
    }
    if (!percept.evidence_weights.empty()) {
        guide.early = salience * std::pow(percept.evidence_weights[i], options.early_guidance);
        guide.late = percept.evidence_weights[i] * (targets > 0 ? 1 : salience);
    }
    return guide;
}

}  // namespace looknext::timed

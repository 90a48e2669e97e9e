#pragma once

#include <span>
#include <vector>

#include "model/observer.hpp"
#include "model/timed/options.hpp"

namespace looknext::timed {

/// Somewhere the eye may go.
struct Candidate {
    Ellipse area;
    /// What its size adds to the scatter of landings.
    Scatter scatter;
    /// Its place on the log-polar map, in degrees.
    double map_radius_deg = 0;
    double map_angle_deg = 0;
    double map_breadth = 1;  ///< what a degree of polar angle spans there
    /// contrast / (contrast + half_contrast)
    double strength = 1;

    // The terms of its priority.
    double log_base = 0;  ///< contrast, size, lasting proximity and inhibition of return
    double log_scale = 0;
    double early = 0;  ///< onset and salience
    double late = 0;   ///< the task
};

/// The distance between two candidates on the log-polar map.
double map_distance_deg(const Candidate& a, const Candidate& b);

/// 0 for two candidates in one place, rising to 1 beyond remote_distance_deg.
double remoteness(const Candidate& a, const Candidate& b, const Options& options);

/// What one frame offers during a fixation.
struct PriorityMap {
    /// When the frame appeared, and when something last appeared or changed, on the trial's clock.
    double onset_ms = 0;
    double changed_ms = 0;
    std::vector<Candidate> candidates;
    /// How much something at the fovea holds the eye, within [0, 1].
    double foveal_hold = 0;
    /// The chance that what is being inspected is accepted as a target.
    double p_recognized = 0;
    /// The task weights of what is left to inspect, summed. Negative in free viewing.
    double promise = -1;

    /// The candidates' priorities at a moment of the trial.
    std::vector<double> weights(double time_ms, const Options& options) const;
};

/// A map for the frame at the start of the fixation, and for each later one.
std::vector<PriorityMap> priority_maps(const Situation& situation, const Options& options);

/// The places that have been inspected, as inhibition of return.
std::vector<Inhibition> inspected_places(std::span<const Visit> history, const Options& options);

}  // namespace looknext::timed

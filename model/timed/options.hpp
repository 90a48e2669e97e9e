#pragma once

#include <array>

#include "core/parameters.hpp"
#include "model/priority/inhibition.hpp"
#include "model/timed/appearance.hpp"

namespace looknext::timed {

/// The parameters that act after perception. options.cpp gives the unit, range and meaning of each,
/// and docs/timed.md the equations.
struct Options {
    // Priority
    double energy_power = 0;
    double proximity_power = 0;
    double early_proximity_power = 0;
    double horizontal_bias = 0;
    double downward_bias = 0;
    double salience_power = 0;
    double onset_gain = 0;
    double onset_sharing = 0;
    double onset_focus = 0;
    double task_midpoint_ms = 0;
    double task_scale_ms = 0;
    double early_guidance = 0;
    // Evidence
    std::array<double, dimension::count> sensitivity{};
    double acuity_half_deg = 0;
    double evidence_power = 0;
    double crowding = 0;
    double later_guidance = 0;
    double evidence_memory = 0;
    double scrutiny_memory = 0;
    double scrutiny_radius_deg = 0;
    double unseen_weight = 0;
    InhibitionOptions inhibition;
    // Time
    double rate_per_s = 0;
    double rate_variation = 0;
    double half_contrast = 0;
    double remote_slowing = 0;
    double remote_distance_deg = 0;
    double fovea_slowing = 0;
    double fovea_decay_ms = 0;
    double dead_time_ms = 0;
    // Fusion
    double fusion_chance = 0;
    double fusion_sigma_deg = 0;
    double fusion_narrowing = 0;
    double fusion_weighting = 0;
    double fusion_scatter = 0;
    // Motor
    double gain = 0;
    double faint_undershoot = 0;
    double scatter_deg = 0;
    double scatter_per_deg = 0;
    double faint_scatter = 0;
    double scatter_across = 0;
    double sd_s = 0;
    // Answers
    double inspection_radius_deg = 0;
    double recognition_criterion = 0;
    double recognition_margin = 0;
    double give_up_evidence = 0;
    double answer_lapse = 0;
    double response_ms = 0;
};

ParameterTable decision_parameters();
Options decision_options(const ParameterSet& parameters);

}  // namespace looknext::timed

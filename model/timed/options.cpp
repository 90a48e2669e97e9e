#include "model/timed/options.hpp"

#include <string_view>

namespace looknext::timed {
namespace {

constexpr auto linear = ParameterScale::linear;
constexpr auto log = ParameterScale::log;
constexpr auto logit = ParameterScale::logit;

/// The starting values here are round guesses. The fitted ones are the default population.
struct Row {
    double Options::*member;
    const char* name;
    const char* unit;
    double start;
    double least;
    double most;
    ParameterScale scale;
    const char* meaning;
};

// clang-format off
constexpr std::array rows = std::to_array<Row>({
    {&Options::energy_power, "energy_power", "1", 0.4, 0, 10, log, "until the task takes over, priority grows with this power of area times contrast"},
    {&Options::proximity_power, "proximity_power", "1", 0.5, 0, 5, log, "priority grows with this power of the density of samples"},
    {&Options::early_proximity_power, "early_proximity_power", "1", 1, 0, 10, log, "what is added to that power until the task takes over"},
    {&Options::horizontal_bias, "horizontal_bias", "1", 0, -5, 5, linear, "for the first saccade, the logarithm of the priority to the sides over that above and below"},
    {&Options::downward_bias, "downward_bias", "1", 0, -5, 5, linear, "the logarithm of the priority below the gaze over that above"},
    {&Options::salience_power, "salience_power", "1", 2, 0, 10, log, "early priority grows with this power of the contrast with the neighbours"},
    {&Options::onset_gain, "onset_gain", "1", 4, 0, 1000, log, "the early priority of a lone abrupt onset, where a target has 1"},
    {&Options::onset_sharing, "onset_sharing", "1", 3, 0, 4, linear, "n simultaneous onsets each get n to the minus this power of that"},
    {&Options::onset_focus, "onset_focus", "1", 0.7, 0, 1, logit, "the share of that which an onset loses when it is remote from what the task favours"},
    {&Options::task_midpoint_ms, "task_midpoint_ms", "ms", 240, 0, 2000, linear, "when the task has half taken over, after a change of the display"},
    {&Options::task_scale_ms, "task_scale_ms", "ms", 40, 1, 1000, log, "the scale of that logistic curve"},
    {&Options::early_guidance, "early_guidance", "1", 1, 0, 1, linear, "the share of the evidence against a distractor that acts from the start"},
    {&Options::acuity_half_deg, "acuity_half_deg", "deg", 6, 0.5, 100, log, "the eccentricity at which a fixation yields half the evidence"},
    {&Options::evidence_power, "evidence_power", "1", 1, 0, 20, log, "the task weight falls with this power of one plus the difference from the target"},
    {&Options::scrutiny_radius_deg, "scrutiny_radius_deg", "deg", 6, 0.1, 50, log, "how far from the gaze fine differences rule an object out"},
    {&Options::crowding, "crowding", "1", 0.8, 0.01, 1, log, "in clutter, that radius and acuity_half_deg shrink to this share"},
    {&Options::later_guidance, "later_guidance", "1", 0.5, 0, 5, log, "what multiplies that power after the first saccade"},
    {&Options::evidence_memory, "evidence_memory", "1", 0.3, 0, 1, logit, "the share of the evidence that outlasts each saccade"},
    {&Options::scrutiny_memory, "scrutiny_memory", "1", 0.97, 0, 1, logit, "the chance that an object stays ruled out over each saccade"},
    {&Options::unseen_weight, "unseen_weight", "1", 1, 0, 100, log, "the priority of a whole screen that a moving window has hidden so far"},
    {&Options::rate_per_s, "rate_per_s", "1/s", 5, 0.5, 20, log, "the rate of the race to a strong, lone signal: one over the median latency"},
    {&Options::rate_variation, "rate_variation", "1", 0.15, 0.01, 1, log, "the SD of the rate between fixations, as a share of it"},
    {&Options::half_contrast, "half_contrast", "1", 0.003, 0, 1, log, "the contrast at which the rate is halved"},
    {&Options::remote_slowing, "remote_slowing", "1", 0.12, 0, 2, linear, "what an equal, remote competitor adds to the latency, as a share"},
    {&Options::remote_distance_deg, "remote_distance_deg", "deg", 60, 1, 360, log, "the distance on the log-polar map from which a competitor is remote"},
    {&Options::fovea_slowing, "fovea_slowing", "1", 0.2, 0, 5, log, "what an object at the fovea adds to the latency, as a share"},
    {&Options::fovea_decay_ms, "fovea_decay_ms", "ms", 150, 1, 2000, log, "how fast that fades once the object has gone"},
    {&Options::dead_time_ms, "dead_time_ms", "ms", 70, 0, 500, linear, "a change of the display this soon before a saccade no longer affects it"},
    {&Options::fusion_chance, "fusion_chance", "1", 0.7, 0, 1, logit, "the chance that the winner fuses with a neighbour at no distance"},
    {&Options::fusion_sigma_deg, "fusion_sigma_deg", "deg", 25, 1, 180, log, "the reach of fusion on the log-polar map, at 200 ms"},
    {&Options::fusion_narrowing, "fusion_narrowing", "1/s", 0, -20, 20, linear, "how fast the logarithm of that reach falls with time"},
    {&Options::fusion_weighting, "fusion_weighting", "1", 0.7, 0.05, 5, log, "the fused landing is the centre of gravity, weighted by this power of the priorities"},
    {&Options::fusion_scatter, "fusion_scatter", "1", 0.2, 0, 1, log, "the SD of a fused landing along an equal pair, as a share of its length"},
    {&Options::gain, "gain", "1", 0.96, 0.3, 1.5, linear, "the share of the way to a strong signal that a saccade covers"},
    {&Options::faint_undershoot, "faint_undershoot", "1", 0.3, 0, 5, log, "how much further saccades to faint signals fall short"},
    {&Options::scatter_deg, "scatter_deg", "deg", 0.3, 0, 5, log, "the SD of the landing along a saccade of no length"},
    {&Options::scatter_per_deg, "scatter_per_deg", "1", 0.045, 0, 1, log, "what each degree of amplitude adds to that SD"},
    {&Options::faint_scatter, "faint_scatter", "1", 0.5, 0, 20, log, "how much more saccades to faint signals scatter along their way"},
    {&Options::scatter_across, "scatter_across", "1", 0.6, 0, 3, log, "the SD across the saccade, as a share of the SD along it"},
    {&Options::sd_s, "sd_s", "1", 0.15, 0, 2, log, "further landing SD, as a share of the object's semi-axes"},
    {&Options::inspection_radius_deg, "inspection_radius_deg", "deg", 1, 0.1, 10, log, "an object whose edge is this near the gaze is being inspected"},
    {&Options::recognition_criterion, "recognition_criterion", "1", 3.5, 0.1, 100, log, "the difference from the target, in units of noise, that is accepted half the time"},
    {&Options::recognition_margin, "recognition_margin", "1", 0.35, 0, 1, linear, "or, if that is more, this share of the other objects' difference from the target"},
    {&Options::give_up_evidence, "give_up_evidence", "1", 0.35, 0, 10, log, "the search ends half the time when this many possible targets are left"},
    {&Options::answer_lapse, "answer_lapse", "1", 0.015, 0, 0.5, logit, "the chance of pressing the wrong key"},
    {&Options::response_ms, "response_ms", "ms", 100, 0, 2000, log, "from the decision to the key press"},
});

struct Sensitivity {
    const char* name;
    double start;
    const char* of;
};

constexpr std::array<Sensitivity, dimension::count> sensitivities{{
    {"color_sensitivity", 100, "RG and BY"},
    {"brightness_sensitivity", 30, "BW"},
    {"size_sensitivity", 3, "the logarithm of the area"},
    {"solidity_sensitivity", 2, "the logarithm of the share of its ellipse that it covers"},
    {"elongation_sensitivity", 6, "the ratio of the axes"},
    {"orientation_sensitivity", 0, "the two orientation features"},
    {"slant_sensitivity", 1.6, "the same, as far as both objects are thin like bars"},
    {"outline_sensitivity", 1, "the ring and sector features"},
    {"corners_sensitivity", 0, "the fourfold harmonic of the sectors"},
    {"texture_sensitivity", 10, "the SD of BW"},
    {"grain_sensitivity", 1, "the logarithm of the grain"},
    {"contour_sensitivity", 2, "the shares of the four contour directions"},
    {"pattern_sensitivity", 10, "the pattern of BW, one minus the correlation; only in clutter"},
}};
// clang-format on

}  // namespace

ParameterTable decision_parameters() {
    ParameterTable table;
    for (const Row& row : rows) {
        table.push_back({row.name,
                         row.unit,
                         row.start,
                         row.least,
                         row.most,
                         row.meaning,
                         false,
                         false,
                         {},
                         row.scale});
    }
    for (const Sensitivity& row : sensitivities) {
        table.push_back(
            {row.name,
             "1",
             row.start,
             0,
             100000,
             std::string("the weight, in the evidence against an object, of a difference in ") +
                 row.of,
             false,
             false,
             {},
             log});
    }
    return joined({table, inhibition_parameters()});
}

Options decision_options(const ParameterSet& parameters) {
    Options options{.inhibition = inhibition_options(parameters)};
    for (const Row& row : rows) {
        options.*row.member = parameters.number(row.name);
    }
    for (int d = 0; d < dimension::count; ++d) {
        options.sensitivity[d] = parameters.number(sensitivities[d].name);
    }
    return options;
}

}  // namespace looknext::timed

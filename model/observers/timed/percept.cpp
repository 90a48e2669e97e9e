#include "model/observers/timed/percept.hpp"

#include <algorithm>

namespace looknext::timed {
namespace {

/// The best matches become proto-objects of their own, each with the looks of the nearest part.
void add_matches(std::span<const TemplateMatch> matches, double radius_deg, std::size_t parts,
                 std::vector<ProtoObject>& objects) {
    for (const TemplateMatch& match : matches) {
        ProtoObject object = *std::ranges::min_element(
            std::span(objects).first(parts), {}, [&](const ProtoObject& part) {
                return distance_deg(part.ellipse.center, match.position);
            });
        object.ellipse = {match.position, radius_deg, radius_deg};
        object.covered_deg2 = static_cast<float>(pi * square(radius_deg));
        objects.push_back(object);
    }
}

// One pixel of every few tiles is enough. The stride is prime, so that it meets every column.
double ambient_light(const Image& frame) {
    constexpr std::size_t stride = 13;
    const std::span<const std::uint32_t> table = frame.tile_table();
    long sum = 0;
    long count = 0;
    for (std::size_t tile = 0; tile < table.size(); tile += stride, ++count) {
        const Color color =
            to_color(table[tile] < Image::detailed
                         ? table[tile]
                         : frame.detailed_tiles()[table[tile] - Image::detailed][0]);
        sum += color.r + color.g + color.b;
    }
    return static_cast<double>(sum) / static_cast<double>(3L * 255 * count);
}

Look look_of(const ProtoObject& object) {
    constexpr double tiny = 1e-9;
    const Ellipse& area = object.ellipse;
    const Features& features = object.features;
    return {area,
            Covariance::along(polar(1, area.orientation_deg), area.major_deg, area.minor_deg),
            {features[feature::rg], features[feature::by], features[feature::bw]},
            {features[feature::orient_x], features[feature::orient_y]},
            object.covered_deg2,
            object.contrast,
            std::log(object.covered_deg2 * object.contrast + tiny)};
}

}  // namespace

std::shared_ptr<const FigurePercept> perceive_figures(const Image& frame, PointDeg gaze,
                                                      const TimedGoal& goal,
                                                      const Options& options) {
    const AppearanceOptions& appearance = options.appearance;
    auto percept = std::make_shared<FigurePercept>();
    percept->instruction = goal.instruction;
    percept->ambient_light = ambient_light(frame);
    Segmentation seen = segment_figures(frame, gaze, options.figures);
    const std::size_t parts = seen.objects.size();
    // Only the parts of a figure that was too large to be an object touch each other.
    const bool cluttered = percept->cluttered = !seen.touching.empty();
    std::vector<std::shared_ptr<const std::vector<TemplateMatch>>> matches;
    for (std::size_t t = 0; cluttered && t < goal.targets.size(); ++t) {
        const Pattern& pattern = goal.targets[t].pattern;
        const std::span<const TemplateMatch> found = *matches.emplace_back(pattern.matches(frame));
        add_matches(found.first(std::min<std::size_t>(appearance.pattern_objects, found.size())),
                    pattern.radius_deg(), parts, seen.objects);
    }
    percept->objects = std::move(seen.objects);
    std::ranges::stable_sort(percept->objects, {},
                             [](const ProtoObject& object) { return object.ellipse.center.x; });
    const std::vector<Traits> traits(percept->objects.begin(), percept->objects.end());
    std::vector<double> noise;
    for (const ProtoObject& object : percept->objects) {
        noise.push_back((cluttered ? appearance.part_noise : 1) *
                        std::sqrt(1 + appearance.few_samples / object.samples));
    }
    const std::vector<Surround> surrounds = surrounds_of(
        percept->objects, traits, noise, gaze,
        goal.instruction.rule == Rule::odd_one ? goal.instruction.odd_in : OddIn::any, appearance);
    Identities identities = recognize(
        {percept->objects, traits, noise, surrounds, gaze, cluttered, matches}, goal, appearance);
    percept->rivals = std::move(identities.rivals);
    percept->extras.reserve(percept->objects.size());
    for (std::size_t i = 0; i < percept->objects.size(); ++i) {
        const ProtoObject& object = percept->objects[i];
        const double eccentricity_deg = distance_deg(object.ellipse.center, gaze);
        percept->extras.push_back({look_of(object), eccentricity_deg,
                                   1 + options.figures.regions.k * eccentricity_deg,
                                   static_cast<float>(std::log(eccentricity_deg)),
                                   static_cast<float>(std::log(2 * object.ellipse.major_deg)),
                                   surrounds[i], identities.of_objects[i]});
    }
    if (goal.evidence) {
        percept->evidence_weights = goal.evidence->on(percept->objects).weight;
    }
    return percept;
}

}  // namespace looknext::timed

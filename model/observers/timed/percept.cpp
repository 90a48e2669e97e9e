#include "model/observers/timed/percept.hpp"

#include <algorithm>
#include <ranges>

namespace looknext::timed {
namespace {

/// Adds the windows that match a target, and tells what each object came from.
std::vector<Origin> add_windows(const Image& frame, PointDeg gaze, const TimedGoal& goal,
                                Segmentation& seen) {
    const std::size_t figures = seen.objects.size() - seen.parts.size();
    std::vector<Origin> origins(figures);
    for (std::size_t part = 0; part < seen.parts.size(); ++part) {
        origins.push_back({Origin::part, part});
    }
    for (std::size_t t = 0; !seen.parts.empty() && t < goal.targets.size(); ++t) {
        for (const auto& [window, mismatch] : goal.targets[t].pattern.windows(frame, gaze)) {
            const auto is_the_same = [&](const ProtoObject& figure) {
                return 2 * figure.ellipse.major_deg > window.ellipse.major_deg &&
                       distance_deg(figure.ellipse.center, window.ellipse.center) <
                           figure.ellipse.major_deg + window.ellipse.major_deg;
            };
            if (std::ranges::none_of(std::span(seen.objects).first(figures), is_the_same)) {
                seen.objects.push_back(window);
                origins.push_back({Origin::window, t, mismatch});
            }
        }
    }
    return origins;
}

// One pixel of every few tiles is enough. The tile_stride is prime, so that it meets every column.
double ambient_light(const Image& frame) {
    constexpr std::size_t tile_stride = 13;
    const std::span<const std::uint32_t> table = frame.tile_table();
    long sum = 0;
    long count = 0;
    for (std::size_t tile = 0; tile < table.size(); tile += tile_stride, ++count) {
        const Color color =
            to_color(table[tile] < Image::detailed
                         ? table[tile]
                         : frame.detailed_tiles()[table[tile] - Image::detailed][0]);
        sum += color.r + color.g + color.b;
    }
    return static_cast<double>(sum) / static_cast<double>(3L * 255 * count);
}

Look look_of(const ProtoObject& object, Origin::Kind kind) {
    constexpr double tiny = 1e-9;
    const Ellipse& area = object.ellipse;
    const Features& features = object.features;
    return {area,
            Covariance::along(polar(1, area.orientation_deg), area.major_deg, area.minor_deg),
            {features[feature::rg], features[feature::by], features[feature::bw]},
            {features[feature::orient_x], features[feature::orient_y]},
            object.covered_deg2,
            object.contrast,
            std::log(object.covered_deg2 * object.contrast + tiny),
            kind};
}

}  // namespace

std::shared_ptr<const FigurePercept> perceive_figures(const Image& frame, PointDeg gaze,
                                                      const TimedGoal& goal,
                                                      const Options& options) {
    const AppearanceOptions& appearance = options.appearance;
    auto percept = std::make_shared<FigurePercept>();
    percept->instruction = goal.instruction;
    percept->ambient_light = ambient_light(frame);
    Segmentation seen = segment_figures(frame, gaze, goal.figures);
    const std::vector<Origin> unsorted = add_windows(frame, gaze, goal, seen);
    percept->cues = std::move(seen.parts);
    auto order = std::views::iota(0UZ, unsorted.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, {},
                             [&](std::size_t i) { return seen.objects[i].ellipse.center.x; });
    std::vector<Origin> origins;
    std::vector<double> noise;
    std::vector<std::size_t> items;
    origins.reserve(order.size());
    percept->objects.reserve(order.size());
    for (const std::size_t i : order) {
        // A part has no outline, so it can only be the odd one.
        if (unsorted[i].kind != Origin::part || goal.instruction.rule == Rule::odd_one) {
            items.push_back(origins.size());
        }
        origins.push_back(unsorted[i]);
        noise.push_back(std::sqrt(1 + appearance.few_samples / seen.objects[i].samples));
        percept->objects.push_back(seen.objects[i]);
    }

    const std::vector<Traits> traits(percept->objects.begin(), items.empty()
                                                                   ? percept->objects.begin()
                                                                   : percept->objects.end());
    const View view{percept->objects, origins, traits, noise, items, gaze};
    const std::vector<Surround> surrounds = surrounds_of(
        view, goal.instruction.rule == Rule::odd_one ? goal.instruction.odd_in : OddIn::any,
        appearance);
    Identities identities = recognize(view, surrounds, goal, appearance);
    percept->rivals = std::move(identities.rivals);
    percept->extras.reserve(percept->objects.size());
    for (const auto& [object, origin] : std::views::zip(percept->objects, origins)) {
        const double eccentricity_deg = distance_deg(object.ellipse.center, gaze);
        FigurePercept::Extra& extra = percept->extras.emplace_back(FigurePercept::Extra{
            .look = look_of(object, origin.kind),
            .eccentricity_deg = eccentricity_deg,
            .scale = 1 + options.figures.regions.k * eccentricity_deg,
            .log_eccentricity = static_cast<float>(std::log(eccentricity_deg)),
            .log_length = static_cast<float>(std::log(2 * object.ellipse.major_deg)),
            .part = static_cast<std::uint32_t>(origin.index)});
        if (origin.kind == Origin::part) {
            extra.surround.flankers = flankers_of_part(object, eccentricity_deg, appearance);
            extra.identity = identity_of_part(object, goal, appearance);
        }
    }
    for (std::size_t n = 0; n < items.size(); ++n) {
        FigurePercept::Extra& extra = percept->extras[items[n]];
        extra.is_item = true;
        extra.surround = surrounds[n];
        extra.identity = identities.of_items[n];
    }
    for (const FigurePercept::Extra& extra : percept->extras) {
        percept->items += extra.identity.prior;
    }
    if (goal.evidence) {
        percept->evidence_weights = goal.evidence->on(percept->objects).weight;
    }
    return percept;
}

}  // namespace looknext::timed

#include "model/observers/timed/recognition.hpp"

#include <algorithm>
#include <numeric>

namespace looknext::timed {
namespace {

PerDimension unknown_difference(const AppearanceOptions& options) {
    PerDimension squares;
    std::ranges::transform(options.view_noise, squares.begin(), [&](double noise) {
        return static_cast<float>(square(options.unknown_difference * noise));
    });
    return squares;
}

// An object is as like the target as the nearest match, and less so the farther it is from it.
PerDimension by_matches(PointDeg position, std::span<const TemplateMatch> matches,
                        double radius_deg, const AppearanceOptions& options) {
    const TemplateMatch& nearest =
        *std::ranges::min_element(matches, {}, [&](const TemplateMatch& match) {
            return dot(match.position - position, match.position - position);
        });
    PerDimension difference = nearest.mismatch;
    difference[dimension::pattern] = static_cast<float>(
        square(std::sqrt(difference[dimension::pattern]) +
               options.pattern_off_match *
                   std::min(1.0, distance_deg(nearest.position, position) / radius_deg)));
    return difference;
}

// A part ends short of its own edge, so what it has of edges says nothing.
PerDimension difference_from(const Kind& kind, const View& view, std::size_t object,
                             const AppearanceOptions& options) {
    PerDimension squares = kind.distance_of(
        view.traits[object], distance_deg(view.objects[object].ellipse.center, view.gaze));
    for (const dimension::Index along :
         {dimension::orientation, dimension::curvature, dimension::grain}) {
        squares[along] = view.cluttered ? 0 : squares[along];
    }
    return beyond_noise(squares, view.noise[object], options);
}

/// An object against the target that it is most like.
struct Comparison {
    Identity identity;
    /// In units of noise.
    double length = infinity;
};

Comparison nearest_target(const View& view, std::size_t object, const TimedGoal& goal,
                          const AppearanceOptions& options) {
    const PointDeg position = view.objects[object].ellipse.center;
    Comparison nearest{{.difference = unknown_difference(options)}};
    PerDimension from_any;
    from_any.fill(std::numeric_limits<float>::max());
    const auto consider = [&](const PerDimension& difference, double noise, double pertinence) {
        std::ranges::transform(from_any, difference, from_any.begin(), std::ranges::min);
        if (const double length = length_in_noise(difference, options) / noise;
            length < nearest.length) {
            nearest = {{0, pertinence, difference}, length};
        }
    };
    for (std::size_t t = 0; t < goal.targets.size(); ++t) {
        const TimedGoal::Target& target = goal.targets[t];
        if (target.kind.is_visible()) {
            consider(difference_from(target.kind, view, object, options), view.noise[object],
                     target.pertinence);
        }
        if (!view.matches.empty() && !view.matches[t]->empty()) {
            consider(by_matches(position, *view.matches[t], target.pattern.radius_deg(), options),
                     1, target.pertinence);
        }
    }
    if (goal.targets.size() > 1 && view.matches.empty() && std::isnormal(nearest.length)) {
        nearest.identity.unbound = static_cast<float>(
            square(length_in_noise(from_any, options) / view.noise[object] / nearest.length));
    }
    return nearest;
}

double from_non_targets(const View& view, std::size_t object, const TimedGoal& goal,
                        const AppearanceOptions& options) {
    double least = infinity;
    for (const std::shared_ptr<const Kind>& kind : goal.non_targets) {
        const PerDimension difference = difference_from(*kind, view, object, options);
        least = std::min(least, length_in_noise(difference, options) / view.noise[object]);
    }
    return least;
}

bool has_windows(const View& view) {
    return std::ranges::any_of(view.matches, [](const auto& found) { return !found->empty(); });
}

/// Where nothing else is at all like the target, it may differ more from its examples. Among the
/// windows of a photograph many come close, and it must do better than the next best.
double criterion_among(const std::vector<Comparison>& all, const View& view,
                       const AppearanceOptions& options) {
    if (all.size() < 2 || (view.cluttered && !has_windows(view))) {
        return options.recognition_criterion;
    }
    std::vector<double> lengths(all.size());
    std::ranges::transform(all, lengths.begin(), &Comparison::length);
    if (view.cluttered) {
        std::ranges::partial_sort(lengths, lengths.begin() + 2);
        return std::min(options.recognition_criterion, (lengths[0] + lengths[1]) / 2 + 1e-6);
    }
    const auto quantile =
        lengths.begin() + std::clamp<long>(static_cast<long>(options.distractor_quantile *
                                                             static_cast<double>(all.size())),
                                           1, std::ssize(all) - 1);
    std::ranges::nth_element(lengths, quantile);
    return std::max(options.recognition_criterion,
                    std::isfinite(*quantile) ? options.recognition_margin * *quantile : 0);
}

/// The shortest differences, less those that a shorter one all but repeats or undercuts.
std::vector<PerDimension> nearest_rivals(const std::vector<PerDimension>& all,
                                         const AppearanceOptions& options) {
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t i = 0; i < all.size(); ++i) {
        order.emplace_back(length_in_noise(all[i], options), i);
    }
    std::ranges::sort(order);
    std::vector<PerDimension> kept;
    for (const auto& ranked : order) {
        const std::size_t i = ranked.second;
        const auto covers = [&](const PerDimension& shorter) {
            PerDimension shared;
            std::ranges::transform(shorter, all[i], shared.begin(), std::ranges::min);
            return 2 * length_in_noise(shared, options) > length_in_noise(shorter, options);
        };
        if (std::ssize(kept) < options.rivals && std::ranges::none_of(kept, covers)) {
            kept.push_back(all[i]);
        }
    }
    if (kept.empty()) {
        kept.push_back(unknown_difference(options));
    }
    return kept;
}

// An object is of a target's kind if it is nearer to those examples than to any of a non-target,
// and near enough.
Identities by_examples(const View& view, const TimedGoal& goal, const AppearanceOptions& options) {
    std::vector<Comparison> all;
    all.reserve(view.objects.size());
    for (std::size_t i = 0; i < view.objects.size(); ++i) {
        all.push_back(nearest_target(view, i, goal, options));
    }
    const double criterion = criterion_among(all, view, options);
    Identities identities;
    identities.of_objects.reserve(all.size());
    std::vector<PerDimension> rivals;
    float least_unbound = 1;
    for (std::size_t i = 0; i < all.size(); ++i) {
        auto& [identity, length] = all[i];
        if (length < 2 * criterion) {
            identity.likeness = options.within(
                length, std::min(criterion, from_non_targets(view, i, goal, options)));
        }
        if (identity.likeness < 0.5) {
            rivals.push_back(identity.difference);
            least_unbound = std::min(least_unbound, identity.unbound);
        }
    }
    for (auto& [identity, length] : all) {
        identity.unbound = identity.likeness < 0.5 ? identity.unbound : least_unbound;
        identities.of_objects.push_back(identity);
    }
    if (rivals.size() < 2) {  // too few to tell what sort of display this is
        rivals.insert(rivals.end(), goal.rivals.begin(), goal.rivals.end());
    }
    identities.rivals = has_windows(view) ? std::vector{unknown_difference(options)}
                                          : nearest_rivals(rivals, options);
    return identities;
}

// An object's oddness counts against the usual one. The oddest stands in for an example.
Identities by_oddness(const View& view, const AppearanceOptions& options) {
    std::vector<double> oddness;
    for (std::size_t i = 0; i < view.objects.size(); ++i) {
        const bool at_gaze =
            distance_deg(view.objects[i].ellipse.center, view.gaze) < options.fixation_zone_deg;
        oddness.push_back(at_gaze ? 0 : view.surrounds[i].named_oddness);
    }
    const std::size_t oddest = std::ranges::max_element(oddness) - oddness.begin();
    std::vector<double> sorted = oddness;
    const auto median = sorted.begin() + (std::ssize(sorted) - 1) / 2;
    std::ranges::nth_element(sorted, median);
    const double criterion = options.oddness_criterion * (1 + *median);
    const bool any = oddness[oddest] > criterion;
    Identities identities{
        .rivals = {any ? view.surrounds[oddest].oddness : unknown_difference(options)}};
    for (std::size_t i = 0; i < view.objects.size(); ++i) {
        identities.of_objects.push_back(
            {1 - options.within(oddness[i], criterion), 1,
             any ? beyond_noise(view.traits[i].squared_distance(view.traits[oddest]), view.noise[i],
                                options)
                 : identities.rivals[0]});
    }
    return identities;
}

}  // namespace

Identities recognize(const View& view, const TimedGoal& goal, const AppearanceOptions& options) {
    if (view.objects.empty() || goal.instruction.rule == Rule::free) {
        return {std::vector<Identity>(view.objects.size())};
    }
    return goal.targets.empty() ? by_oddness(view, options) : by_examples(view, goal, options);
}

}  // namespace looknext::timed

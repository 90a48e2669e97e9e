#include "model/timed/percept.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace looknext::timed {
namespace {

Template template_of(const Task::Target& target, const FigureOptions& figures) {
    Template learned{.pertinence = target.pertinence};
    for (const double eccentricity_deg : {0.0, 2.5, 5.0, 7.5, 10.0, 13.5, 18.0, 24.0}) {
        // An oblique line of sight favours no edge of the picture.
        const std::vector<ProtoObject> seen =
            segment_figures(*target.picture.image, polar(eccentricity_deg, 200), figures).objects;
        if (!seen.empty()) {
            learned.views.push_back(
                {eccentricity_deg, std::ranges::max(seen, {}, &ProtoObject::covered_deg2)});
        }
    }
    return learned;
}

PerDimension mismatch(const ProtoObject& object, double eccentricity_deg, const Template& target) {
    if (target.views.empty()) {
        PerDimension unlike{};
        unlike.fill(10);
        return unlike;
    }
    const auto nearest =
        std::ranges::min_element(target.views, {}, [&](const Template::View& view) {
            return std::abs(view.eccentricity_deg - eccentricity_deg);
        });
    return differences(object, nearest->object);
}

}  // namespace

std::shared_ptr<const TimedGoal> study_targets(const Task& task, const FigureOptions& figures,
                                               const EvidenceOptions* evidence) {
    auto goal = std::make_shared<TimedGoal>();
    if (evidence != nullptr) {
        const auto segment = [&](const Image& picture, PointDeg gaze) {
            return segment_figures(picture, gaze, figures).objects;
        };
        goal->evidence = make_evidence(task, segment, *evidence);
        goal->notes = goal->evidence->notes();
    }
    for (const Task::Target& target : task.targets) {
        if (goal->templates.emplace_back(template_of(target, figures)).views.empty() &&
            evidence == nullptr) {
            goal->notes.push_back(
                fmt::format("The observer cannot see the target ({}) against the background, so it "
                            "never finds it.",
                            target.picture.name));
        }
    }
    return goal;
}

std::shared_ptr<const FigurePercept> perceive_figures(const Image& frame, PointDeg gaze,
                                                      const FigureOptions& figures,
                                                      const TimedGoal& goal) {
    // Among objects that are all alike, small chance differences must not make one stand out.
    constexpr double resting_salience = 0.1;
    constexpr double least_contrast = 1e-4;
    auto percept = std::make_shared<FigurePercept>();
    percept->objects = segment_figures(frame, gaze, figures).objects;
    const std::vector<float> contrasts = neighbor_contrasts(percept->objects);
    const double highest = contrasts.empty() ? 0 : std::ranges::max(contrasts);
    std::ranges::transform(goal.templates, std::back_inserter(percept->pertinences),
                           &Template::pertinence);
    for (std::size_t i = 0; i < percept->objects.size(); ++i) {
        const ProtoObject& object = percept->objects[i];
        const PointDeg retinal = object.ellipse.center - gaze;
        const double eccentricity_deg = length_deg(retinal);
        const double direction_rad = radians(direction_deg(retinal));
        percept->extras.push_back(
            {eccentricity_deg, direction_deg(retinal), 0.5 * std::cos(2 * direction_rad),
             -0.5 * std::sin(direction_rad),
             std::log(std::max<double>(object.contrast, least_contrast)),
             std::log(object.covered_deg2), std::log1p(figures.regions.k * eccentricity_deg),
             std::log((contrasts[i] + resting_salience) / (highest + resting_salience))});
        for (const Template& target : goal.templates) {
            percept->mismatches.push_back(mismatch(object, eccentricity_deg, target));
        }
    }
    if (goal.evidence) {
        percept->evidence_weights = goal.evidence->on(percept->objects).weight;
    }
    return percept;
}

}  // namespace looknext::timed

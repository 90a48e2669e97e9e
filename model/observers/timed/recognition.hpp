#pragma once

#include "model/observers/timed/examples.hpp"
#include "model/observers/timed/surround.hpp"

/// What an object would turn out to be, if there were no limit to acuity or time.
namespace looknext::timed {

struct Identity {
    /// 1 for a target and 0 for anything else.
    double likeness = 0;
    /// That of the target that it is most like.
    double pertinence = 1;
    /// How it differs from that target, squared.
    PerDimension difference{};
    /// The share of that difference which is left if each dimension may go by another target. The
    /// rest needs the features bound together. A target has the least share of any non-target.
    float unbound = 1;
};

struct Identities {
    std::vector<Identity> of_objects;
    /// How the few most similar kinds of non-target differ from the targets, squared.
    std::vector<PerDimension> rivals;
};

/// The objects of one frame, from one gaze position.
struct View {
    std::span<const ProtoObject> objects;
    std::span<const Traits> traits;
    /// The factor on the view noise of each.
    std::span<const double> noise;
    std::span<const Surround> surrounds;
    PointDeg gaze;
    /// Whether the objects are parts of something too large to be one.
    bool cluttered = false;
    /// For each target, in clutter.
    std::span<const std::shared_ptr<const std::vector<TemplateMatch>>> matches;
};

Identities recognize(const View& view, const TimedGoal& goal, const AppearanceOptions& options);

}  // namespace looknext::timed

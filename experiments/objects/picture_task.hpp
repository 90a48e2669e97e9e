#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/replay.hpp"

/// What `inspect` and `search` share: a picture file as the display, and picture files as targets.
namespace looknext {

struct PictureTask {
    std::filesystem::path image;
    double width_deg = 0;
    /// Beyond the picture and behind the targets. Without it, the colour of most of the picture's
    /// border, or black if the border has no such colour.
    std::optional<Color> background;
    PointDeg gaze;

    std::vector<std::filesystem::path> targets;
    /// One for each target. With none, all are 1.
    std::vector<double> pertinences;
    /// The longer side of a target's picture. Without it, the size at which the objects were
    /// learned, or else the scale of `image`.
    std::optional<double> target_deg;
    /// A file from `looknext train`, or empty.
    std::filesystem::path objects;

    /// Typed KEY=VALUE, for choose_observer().
    std::vector<std::string> settings;
    std::string fallback_model;
};

struct BriefedPicture {
    /// The picture fills the screen.
    std::shared_ptr<const Scene> scene;
    BriefedObserver subject;
    std::string model;
    /// What the user should know.
    std::vector<std::string> notes;
};

/// A single picture teaches a classifier nothing about what is not the target, so without `objects`
/// `gaussian` evidence takes the place of a network that the settings do not ask for.
BriefedPicture brief(const PictureTask& task);

}  // namespace looknext

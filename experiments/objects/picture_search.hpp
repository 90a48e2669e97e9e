#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "data/table.hpp"
#include "data/trial.hpp"
#include "stimuli/picture.hpp"

namespace looknext {

struct PictureTask {
    PictureInput image;
    double width_deg = 0;
    /// Beyond the picture and behind the targets. Without it, the colour of most of the picture's
    /// border, or black if the border has no such colour.
    std::optional<Color> background;
    PointDeg gaze;

    std::vector<PictureInput> targets;
    /// One for each target. With none, all are 1.
    std::vector<double> pertinences;
    /// The longer side of a target's picture. Without it, the size at which the objects were
    /// learned, or else the scale of `image`.
    std::optional<double> target_deg;
    /// A file from `looknext train`, or empty.
    std::filesystem::path objects;

    /// Typed KEY=VALUE for the observer, such as "model=tva2011". A later one wins.
    std::vector<std::string> settings;
    /// Whether a search also gives the density of many scanpaths.
    bool with_density = false;
};

/// Where an observer's saccades land on a screen, over many scanpaths.
struct FixationDensity {
    int width_px = 0;
    /// For each pixel, top row first. They sum to 1, or are all 0 if the eye never moves.
    std::vector<float> shares;
};

/// From black for 0 to white for the largest share.
Image picture_of(const FixationDensity& density);
/// A line for each row of pixels, without a header.
std::string csv_text(const FixationDensity& density);

struct PictureScanpath {
    Table fixations;
    Outcome outcome;
    /// Of an answer.
    double rt_ms = missing;
};

struct PictureSearch {
    Table fixations;
    Outcome outcome;
    /// The scanpath, drawn on the picture.
    Image sheet;
    std::optional<FixationDensity> density;
};

/// One simulated scanpath, starting from the task's gaze. With no target, viewing is free.
PictureSearch search_picture(const PictureTask& task, std::optional<int> max_saccades,
                             std::uint64_t seed, const Monitor& monitor = {});
/// The same scanpath, and nothing drawn.
PictureScanpath scanpath_on(const PictureTask& task, std::optional<int> max_saccades,
                            std::uint64_t seed, const Monitor& monitor = {});

/// Where the saccade lands that ends the last of these fixations: the chance of each pixel, top row
/// first, given that it lands on the picture. Without `latency_ms` it is the mean over the
/// observer's latencies. A fixation whose duration is missing lasts for the observer's median.
std::vector<double> next_landing_density(const PictureTask& task,
                                         const std::vector<Fixation>& history,
                                         std::optional<double> latency_ms,
                                         const Monitor& monitor = {});

}  // namespace looknext

#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sim/viewer/frame/composer.hpp"
#include "sim/viewer/selection.hpp"
#include "sim/viewer/views.hpp"

namespace looknext::viewer {

struct VideoOptions {
    /// NAME.mp4 or NAME.gif for a film, NAME.png for a still, or a folder without an ending for PNG
    /// frames. What is there is replaced, so check it first.
    std::filesystem::path out;

    std::vector<View> views{View::display};
    /// Unset, it follows the screen, up to `max_width_px`.
    std::optional<SizePx> size;
    std::optional<int> max_width_px;
    /// The heading stands above a lone view, not over it.
    bool framed = false;
    /// Unset, 60, or 25 for a GIF.
    std::optional<double> fps;
    /// 4 plays at a quarter of the speed.
    double slow = 1;
    /// Shown before each trial starts, and after it ends, on the trial's clock. Unset, the lead is
    /// what it takes to show an item or a go signal that comes before time 0.
    std::optional<double> lead_ms;
    double hold_ms = 0;
    /// The film is cut off here.
    double max_seconds = infinity;
    /// A still shows this moment, or else the whole trial.
    std::optional<double> at_ms;
    /// Shows the screen as far as this from its centre.
    std::optional<PointDeg> crop_half_extent;
    /// The same, as far as the items and the gaze of the chosen trials reach.
    bool crop_to_content = false;
    Titles titles;
};

struct VideoSummary {
    SizePx size;
    std::size_t trials = 0;
    long frames = 0;
    double seconds = 0;
};

/// Notes on what is shown go to the recording's monitor, not into the frames.
/// Frame k of a trial shows the moment k / (fps * slow) after its start.
VideoSummary write_video(const Selection& selection, const VideoOptions& options);

/// A PNG of where all matching trials looked, by fixation time, without their start positions.
VideoSummary write_heat_map(const Selection& selection, const VideoOptions& options,
                            double sigma_deg);

/// "1/4 speed", "2× speed", or nothing for real time.
std::string speed_text(double slow);

}  // namespace looknext::viewer

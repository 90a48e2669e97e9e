#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/viewer/frame/group_panels.hpp"

namespace looknext::viewer {

/// The user's own words. Whether the gaze is simulated is said besides.
struct Titles {
    /// In place of the subject, the trial, the task and the factors.
    std::optional<std::string> heading;
    /// Of tiled panels, row by row.
    std::vector<std::string> panels;
};

struct FrameOptions {
    SizePx size;
    std::vector<View> views{View::display};
    /// Shown after the time, such as the speed.
    std::string status;
    /// Played before the trial's start, and so part of the time bar.
    double lead_ms = 0;
    /// A lone panel too lies below the heading, which then hides none of it.
    bool framed = false;
    Titles titles;
    /// Writes what was assumed or left out over the picture.
    bool with_notes = true;
};

/// Lays out each frame of some groups of trials that play side by side, for the window and for
/// files alike. A lone panel fills the frame, so a video of the screen's size has the pixel
/// coordinates of the tables; several panels are tiled under a heading.
class Composer {
public:
    /// With a half extent, the screens are cropped to it.
    explicit Composer(std::vector<Overlay> groups, std::optional<PointDeg> half_extent = {});

    /// As much of a group's screen as is shown.
    Screen screen_of(const GroupPanels& group) const;
    /// Those of all groups.
    std::vector<std::string> notes(double time_ms) const;

    GroupPanels& first() { return groups_.front(); }
    const GroupPanels& first() const { return groups_.front(); }
    double start_ms() const { return first().tracks()[0].start_ms(); }
    double end_ms() const { return start_ms() + duration_ms_; }

    /// How long before the start to begin, so that an earlier cue, flash or go signal is seen to
    /// come. `with_gap` adds any gap, and a moment of the screen before the display.
    double lead_in_ms(bool with_gap) const;

    /// A size that suits these views: the screen's own for a lone panel, within reason.
    SizePx natural_size(std::size_t view_count, bool framed, int max_width_px) const;

    /// At a moment, or for the `whole_trial`.
    Drawing frame(double time_ms, const FrameOptions& options);

private:
    void add_heading(Layer& layer, RectPx line, double time_ms, const FrameOptions& options);
    void add_time_bar(Layer& layer, RectPx bar, double time_ms, double lead_ms) const;

    std::vector<GroupPanels> groups_;
    std::optional<PointDeg> half_extent_;
    double duration_ms_ = 0;
};

/// The frame of a lone panel that something else has drawn, with its captions.
Drawing captioned(Layer panel, SizePx size, const std::string& heading, const std::string& detail);

/// "set_size = 8, target = present"
std::string factor_text(const RunInfo& info, const Trial& trial);

}  // namespace looknext::viewer

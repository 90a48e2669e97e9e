#pragma once

#include "io/import/options.hpp"
#include "stimuli/raster/tiles.hpp"

namespace looknext {

/// Where a file's gaze lies on the screen, which tells when it is read on the wrong axes.
class GazeSpread {
public:
    /// `zero` is where the file's axes cross.
    void add(PointPx gaze, PointPx zero, const Screen& screen);
    /// Gaze that is all in one pixel or mostly off the screen is an InputError with the likely
    /// cause.
    void check(std::string_view file, const Screen& screen) const;

private:
    std::size_t count_ = 0;
    std::size_t off_screen_ = 0;
    /// Within 2 and within 50 pixels of where the axes cross, and left of or above the screen.
    std::size_t at_zero_ = 0;
    std::size_t near_zero_ = 0;
    std::size_t negative_ = 0;
    bool zero_is_corner_ = false;
    raster::BoxPx box_;
};

/// Turns a file's coordinates into the screen's.
class GazeFrame {
public:
    /// The axes are `given`, and `usual` in what that leaves open. All gaze goes into `spread`.
    GazeFrame(const Screen& screen, const Axes& given, const Axes& usual = {},
              GazeSpread* spread = nullptr);

    /// For pixels that count from anywhere: the file's numbers for the left and the top edge, and
    /// whether they fall from there.
    void set_edges(double left, double top, bool x_falls, bool y_falls);

    const Screen& screen() const { return screen_; }
    PointPx to_px(double x, double y) const;
    PointPx size_px(double width, double height) const;
    /// A missing coordinate stays missing and leaves the other as it is, and so does the 1e8 that
    /// trackers write for lost gaze.
    PointDeg gaze(double x, double y) const;
    /// The same for a raw sample, which is also lost at (0, 0) or (-1, -1) in a corner, or far off
    /// the screen.
    PointDeg sample(double x, double y) const;

private:
    Screen screen_;
    GazeSpread* spread_;
    bool in_degrees_ = false;
    /// Where the axes cross, and how far one unit takes each.
    PointPx zero_;
    PointPx step_;
};

inline bool is_lost(PointDeg gaze) {
    return std::isnan(gaze.x) && std::isnan(gaze.y);
}

}  // namespace looknext

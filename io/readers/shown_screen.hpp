#pragma once

#include <functional>

#include "io/import/context.hpp"
#include "stimuli/raster/tiles.hpp"

namespace looknext {

/// For a `!V` message that has no effect.
void count_passed_message(std::string_view keyword, ImportContext& context);

/// A box that is scored but not drawn.
Item area_item(const Screen& screen, raster::BoxPx box, Role role, int number);

/// Builds a trial's scene from what a recording says was on the screen.
class ShownScreen {
public:
    /// Files are looked for from the folder of `recording`, and by name in --pictures.
    ShownScreen(ImportContext& context, const std::filesystem::path& recording,
                const GazeFrame& frame);

    /// What follows `!V`: an area, a picture, a clearing, or a list of these. Others are counted.
    /// Of several screens in a trial, the one at time 0 is kept, or the last if times are NaN.
    void draw(std::string_view command, double time_ms);
    /// `anchor` is on the screen. The first centred picture is the backdrop. Without a width it is
    /// shown pixel for pixel, and without a height in its own proportions.
    void add_picture(std::string_view name, PointPx anchor, bool anchor_is_center,
                     PointPx size_px = {missing, missing});
    void add_area(raster::BoxPx box, Role role, int number, std::string label = {});
    // The messages of looknext's own exports, after the areas.
    /// "RULE GO"
    void set_task(std::string_view description);
    void give_go_signal(double time_ms);
    void remove_area(std::string_view number, double time_ms);

    /// Null if nothing is known to have been shown.
    std::shared_ptr<const Scene> scene() const;

private:
    void add_shape(std::string_view description);
    void load_image(std::string_view description);
    void clear(std::string_view color);
    /// Calls `take` with each line of a file that the recording names.
    void read_list(std::string_view name, std::string_view what,
                   const std::function<void(std::string_view)>& take);
    std::optional<std::filesystem::path> locate(std::string_view name, std::string_view what);
    /// Whether a picture that is drawn now belongs to the screen that is kept.
    bool admits_picture();

    ImportContext& context_;
    std::vector<std::filesystem::path> folders_;
    GazeFrame frame_;
    Scene scene_;
    std::vector<Item> pictures_;
    double now_ms_ = 0;
    double shown_since_ms_ = 0;
    /// The next picture begins a new screen, on this ground.
    bool is_cleared_ = false;
    Color ground_;
    bool is_in_list_ = false;
};

}  // namespace looknext

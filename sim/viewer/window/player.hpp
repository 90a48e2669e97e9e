#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/viewer/frame/composer.hpp"
#include "sim/viewer/window/playlist.hpp"
#include "sim/viewer/window/watch.hpp"

namespace looknext::viewer {

/// What the window shows and how it answers keys, with no knowledge of the window itself.
class Player {
public:
    /// The keys that type no character.
    enum Key : char32_t { left = 0x110000, right, up, down, page_up, page_down };

    Player(std::shared_ptr<Recording> recording, Playlist& playlist, const WindowOptions& options);

    void press(char32_t key);
    /// A click on the time bar goes to that moment.
    void click(PointPx at, SizePx size);
    /// Lets this much real time pass.
    void advance(double real_ms);
    /// Shown over the picture for a few seconds.
    void say(std::string message);

    Drawing drawing(SizePx size);
    /// "subject 2, trial 7"
    std::string place() const;
    /// Whether it has played all that the playlist had.
    bool waiting() const { return waiting_; }

private:
    bool move(Step step);
    void seek(double time_ms);
    void step_fixation(int direction);
    int legend_px(SizePx size) const;
    double first_ms() const { return composer_->start_ms() - lead_ms_; }

    std::shared_ptr<Recording> recording_;
    Playlist& playlist_;
    std::optional<Composer> composer_;
    std::vector<View> views_;
    /// What the tile key goes back to.
    View lone_view_ = View::display;
    double time_ms_ = 0;
    double lead_ms_ = 0;
    /// Real time since the trial ended.
    double held_ms_ = 0;
    double slow_;
    bool paused_;
    bool looping_ = false;
    bool legend_ = true;
    bool waiting_ = true;
    std::string message_;
    double message_ms_ = 0;
};

}  // namespace looknext::viewer

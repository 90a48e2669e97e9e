#pragma once

#include <memory>
#include <optional>
#include <string>

#include "sim/viewer/frame/drawing.hpp"

namespace looknext::viewer {

/// A window that shows drawings and reports what the user does. It belongs to one thread.
class Window {
public:
    struct Input {
        /// A typed character or a Player::Key. Closing the window types 'q'.
        char32_t key = 0;
        std::optional<PointPx> click;
    };

    /// Without a usable X display it throws a std::runtime_error that says so.
    explicit Window(SizePx size);
    ~Window();

    SizePx size() const;
    void set_title(const std::string& title);
    std::optional<Input> next_input();
    /// With `screenshot`, also reads back the pixels that are shown.
    void show(const Drawing& drawing, Bitmap* screenshot = nullptr);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace looknext::viewer

#include "io/import/gaze_frame.hpp"

#include "core/error.hpp"
#include "data/trial.hpp"

namespace looknext {
namespace {

using enum Axes::Unit;
using enum Axes::Origin;

PointPx unit_px(Axes::Unit unit, const Screen& screen) {
    const double wide = screen.width_px();
    const double tall = screen.height_px();
    switch (unit) {
        case deg:
            return {screen.pixels_per_degree(), screen.pixels_per_degree()};
        case share:
            return {wide, tall};
        case norm:
            return {wide / 2, tall / 2};
        case height:
            return {tall, tall};
        case cm:
        case mm: {
            if (!screen.physical()) {
                throw InputError(
                    "positions in cm or mm need the screen's --width-cm and --distance-cm");
            }
            const double step = wide / screen.physical()->width_cm / (unit == mm ? 10 : 1);
            return {step, step};
        }
        case px:
            break;
    }
    return {1, 1};
}

}  // namespace

void GazeSpread::add(PointPx gaze, PointPx zero, const Screen& screen) {
    const double from_zero = std::max(std::abs(gaze.x - zero.x), std::abs(gaze.y - zero.y));
    const bool is_negative = gaze.x <= 0 || gaze.y <= 0;
    ++count_;
    off_screen_ +=
        is_negative || gaze.x >= screen.width_px() || gaze.y >= screen.height_px() ? 1 : 0;
    at_zero_ += from_zero < 2 ? 1 : 0;
    near_zero_ += from_zero < 50 ? 1 : 0;
    negative_ += is_negative ? 1 : 0;
    zero_is_corner_ = zero.x == 0;
    box_.add(gaze);
}

void GazeSpread::check(std::string_view file, const Screen& screen) const {
    constexpr std::size_t many = 10;
    const auto is_nearly_all = [&](std::size_t part) { return 10 * part >= 9 * count_; };
    const double extent_px = std::max(box_.max.x - box_.min.x, box_.max.y - box_.min.y);
    if (count_ < 2) {
        return;
    }
    if (is_nearly_all(at_zero_) && (zero_is_corner_ || (extent_px > 0 && extent_px < 4))) {
        throw InputError(
            "{}: the gaze lies all in one pixel, so its numbers are no pixels. For shares of the "
            "screen pass --units share, and for PsychoPy's units norm or height",
            file);
    }
    if (count_ >= many && extent_px > 0 && extent_px < 1) {
        throw InputError(
            "{}: the gaze lies all in one pixel; check --units, and which columns hold it", file);
    }
    if (count_ >= many && zero_is_corner_ && is_nearly_all(near_zero_)) {
        throw InputError(
            "{}: the gaze lies all at a corner of the screen; if its numbers are degrees, pass "
            "--units deg",
            file);
    }
    if (count_ > 2 && 2 * off_screen_ > count_) {
        throw InputError("{}: {} of {} gaze positions are off the screen of {}x{} pixels; {}", file,
                         off_screen_, count_, screen.width_px(), screen.height_px(),
                         !zero_is_corner_ || 2 * negative_ <= off_screen_
                             ? "check --pixels, --units and --origin"
                         : is_nearly_all(near_zero_)
                             ? "if they are degrees, pass --units deg"
                             : "if they count from the centre, pass --origin center (and --y-axis "
                               "down, as for OpenSesame)");
    }
}

GazeFrame::GazeFrame(const Screen& screen, const Axes& given, const Axes& usual, GazeSpread* spread)
    : screen_(screen), spread_(spread) {
    const Axes::Unit unit = given.unit.value_or(usual.unit.value_or(px));
    const bool is_centered_unit = unit == deg || unit == norm || unit == height;
    const Axes::Origin usual_origin =
        given.unit && is_centered_unit
            ? center
            : usual.origin.value_or(is_centered_unit ? center : top_left);
    Axes::Origin origin = given.origin.value_or(usual_origin);
    const bool y_is_up = given.y_is_up.value_or(
        given.origin ? origin != top_left : usual.y_is_up.value_or(origin != top_left));
    if (!given.origin && origin != center) {
        origin = y_is_up ? bottom_left : top_left;
    }
    in_degrees_ = unit == deg;
    zero_ = origin == center ? screen.to_px({})
                             : PointPx{0, origin == top_left ? 0.0 : screen.height_px()};
    step_ = unit_px(unit, screen);
    step_.y *= y_is_up ? -1 : 1;
}

void GazeFrame::set_edges(double left, double top, bool x_falls, bool y_falls) {
    step_ = {x_falls ? -1.0 : 1.0, y_falls ? -1.0 : 1.0};
    zero_ = {-left * step_.x, -top * step_.y};
}

PointPx GazeFrame::to_px(double x, double y) const {
    if (in_degrees_) {
        return screen_.to_px(screen_.to_deg(zero_) + PointDeg{x, step_.y < 0 ? y : -y});
    }
    return {zero_.x + step_.x * x, zero_.y + step_.y * y};
}

PointPx GazeFrame::size_px(double width, double height) const {
    return {std::abs(step_.x * width), std::abs(step_.y * height)};
}

PointDeg GazeFrame::gaze(double x, double y) const {
    constexpr double lost = 1e7;
    const bool has_x = std::abs(x) < lost;
    const bool has_y = std::abs(y) < lost;
    const PointPx at = to_px(has_x ? x : 0, has_y ? y : 0);
    if (has_x && has_y && spread_ != nullptr) {
        spread_->add(at, zero_, screen_);
    }
    const PointDeg point = screen_.to_deg(
        {has_x ? at.x : screen_.width_px() / 2.0, has_y ? at.y : screen_.height_px() / 2.0});
    return {has_x ? point.x : missing, has_y ? point.y : missing};
}

PointDeg GazeFrame::sample(double x, double y) const {
    const bool zero_is_corner = zero_.x == 0;
    if (std::isnan(x + y) || (zero_is_corner && x == y && (x == 0 || x == -1))) {
        return {missing, missing};
    }
    const PointPx at = to_px(x, y);
    const bool is_near = std::abs(at.x / screen_.width_px() - 0.5) < 1.5 &&
                         std::abs(at.y / screen_.height_px() - 0.5) < 1.5;
    // Trackers' codes for lost gaze, such as -32768, say nothing of the axes.
    if (spread_ != nullptr && (is_near || x != y)) {
        spread_->add(at, zero_, screen_);
    }
    return is_near ? screen_.to_deg(at) : PointDeg{missing, missing};
}

}  // namespace looknext

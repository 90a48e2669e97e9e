#include "data/framing.hpp"

#include <algorithm>
#include <cmath>

#include "stimuli/overview.hpp"
#include "stimuli/render.hpp"

namespace looknext {

PointDeg reach_of(const Scene& scene, std::span<const Fixation> fixations) {
    if (scene.backdrop || (scene.items.empty() && fixations.empty())) {
        return scene.screen.half_extent();
    }
    PointDeg reach;
    const auto include = [&](PointDeg place, double radius_deg) {
        reach = {std::max(reach.x, std::abs(place.x) + radius_deg),
                 std::max(reach.y, std::abs(place.y) + radius_deg)};
    };
    for (const Item& item : scene.items) {
        include(item.position, bounding_radius_deg(item.look));
    }
    if (scene.fixation_point) {
        include(scene.fixation_point->position, bounding_radius_deg(scene.fixation_point->look));
    }
    for (const PointDeg place : mirror_places(scene, {})) {
        include(place, 1);
    }
    for (const Fixation& fixation : fixations) {
        if (scene.screen.contains(fixation.position)) {
            include(fixation.position, 0);
        }
    }
    return reach;
}

// An even number of pixels goes from each axis, so the centre stays where it is among them.
Screen cropped(const Screen& screen, PointDeg half_extent) {
    const PointDeg whole_extent = screen.half_extent();
    const PointPx corner = screen.to_px(
        {std::min(half_extent.x, whole_extent.x), std::min(half_extent.y, whole_extent.y)});
    const auto side = [](int whole_px, double spare_px) {
        return whole_px - 2 * static_cast<int>(std::clamp(spare_px, 0.0, (whole_px - 1) / 2.0));
    };
    const int width = side(screen.width_px(), screen.width_px() - corner.x);
    const int height = side(screen.height_px(), corner.y);
    if (const auto& whole = screen.physical()) {
        return {width, height,
                Screen::Physical{whole->width_cm * width / screen.width_px(), whole->distance_cm},
                screen.background()};
    }
    return {width, height, screen.pixels_per_degree(), screen.background()};
}

PointDeg framing_of(PointDeg reach) {
    const PointDeg half = 1.1 * reach + PointDeg{1, 1};
    return {std::max(half.x, half.y), std::max(half.y, half.x / 2)};
}

}  // namespace looknext

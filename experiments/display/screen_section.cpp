#include "experiments/display/screen_section.hpp"

namespace looknext {

Screen read_screen(const Section& section) {
    section.allow({"pixels", "pixels_per_degree", "width_cm", "distance_cm", "background"});
    const Screen standard;
    std::vector<double> pixels{1.0 * standard.width_px(), 1.0 * standard.height_px()};
    if (section.has("pixels")) {
        pixels = section.numbers("pixels", {1, max_side_px});
    }
    if (pixels.size() != 2 || pixels[0] != std::floor(pixels[0]) ||
        pixels[1] != std::floor(pixels[1]) || pixels[0] * pixels[1] > max_pixels) {
        section.fail(
            "pixels",
            fmt::format("allowed: [width, height] in whole pixels, at most {} in all", max_pixels));
    }
    if (!section.has("pixels")) {
        section.note_default("pixels", {Node::List{{pixels[0]}, {pixels[1]}}});
    }
    const int width_px = static_cast<int>(pixels[0]);
    const int height_px = static_cast<int>(pixels[1]);
    const Color background = section.color("background", standard.background());
    if (section.has("width_cm") || section.has("distance_cm")) {
        if (section.has("pixels_per_degree")) {
            section.fail("pixels_per_degree", "give this or width_cm with distance_cm, not both");
        }
        const Screen::Physical physical{section.number("width_cm", {1, 2000}),
                                        section.number("distance_cm", {1, 2000})};
        return {width_px, height_px, physical, background};
    }
    // No side may span more than the 360 degrees that there are.
    const Range scale{std::max(width_px, height_px) / 360.0, 1000};
    const bool all_standard = !section.has("pixels");
    return {
        width_px, height_px,
        section.number("pixels_per_degree", scale,
                       all_standard ? std::optional(standard.pixels_per_degree()) : std::nullopt),
        background};
}

}  // namespace looknext

#include "io/readers/bids_screen.hpp"

#include "core/text.hpp"
#include "io/tables/margins.hpp"

namespace looknext {
namespace {

/// Text can only be "n/a".
bool gives(const JsonObject& shown, const std::string& key) {
    return shown.has(key) && !shown.at(key).is_string();
}

/// It may be the eye's place in space, as seen from the screen.
double distance_m(const JsonObject& shown) {
    if (!shown.at("ScreenDistance").is_array()) {
        return shown.number("ScreenDistance");
    }
    return std::abs(shown.list("ScreenDistance", 3)[2]);
}

Geometry geometry_in(const JsonObject& shown, ImportContext& context) {
    Geometry stated;
    if (gives(shown, "ScreenResolution")) {
        const std::vector<double> pixels = shown.list("ScreenResolution", 2);
        // Converters copy EyeLink's last pixel: 1023 by 767.
        const bool are_bounds = !context.source.is_export && std::fmod(pixels[0], 2) == 1 &&
                                std::fmod(pixels[1], 2) == 1;
        stated.pixels = stated_pixels(shown.place, pixels[0] + (are_bounds ? 1 : 0),
                                      pixels[1] + (are_bounds ? 1 : 0));
    }
    if (gives(shown, "PixelsPerDegree")) {
        stated.pixels_per_degree = shown.number("PixelsPerDegree");
    } else if (gives(shown, "ScreenSize") && gives(shown, "ScreenDistance")) {
        const std::vector<double> size_m = shown.list("ScreenSize", 2);
        stated.physical = {100 * size_m[0], 100 * distance_m(shown)};
        if (stated.pixels &&
            std::abs(size_m[0] / size_m[1] * stated.pixels->height / stated.pixels->width - 1) >
                0.02) {
            context.note(
                "ScreenSize and ScreenResolution give pixels that are not square; "
                "the width sets the scale of both axes");
        }
    }
    return stated;
}

std::optional<Axes::Origin> origin_in(const JsonObject& shown, const Axes& given) {
    if (!gives(shown, "ScreenOrigin") || given.origin) {
        return std::nullopt;
    }
    const Names words = shown.list<std::string>("ScreenOrigin", 2);
    const std::string place = lower_case(join(words, "-"));
    if (place == "top-left" || place == "bottom-left") {
        return place == "top-left" ? Axes::Origin::top_left : Axes::Origin::bottom_left;
    }
    if (place != "center-center") {
        throw shown.error("ScreenOrigin", words, "the top left, the bottom left or the center");
    }
    if (!given.y_is_up) {
        throw InputError(
            "{}: ScreenOrigin is the center, and BIDS does not say which way y runs from there; "
            "pass --y-axis up or --y-axis down",
            shown.place);
    }
    return Axes::Origin::center;
}

std::optional<Axes::Unit> unit_in(const Sidecar& sidecar, const std::string& file) {
    const std::string system = sidecar.text("SampleCoordinateSystem");
    const std::string unit = sidecar.unit_of("x_coordinate");
    using enum Axes::Unit;
    const std::map<std::string, Axes::Unit> units{{"px", px}, {"deg", deg}, {"cm", cm}, {"mm", mm}};
    if (const auto known = units.find(unit.empty() ? "px" : unit_named(unit));
        known != units.end() && system == "gaze-on-screen") {
        return known->second;
    }
    throw InputError(
        "{}: SampleCoordinateSystem is '{}' and the unit '{}'; gaze-on-screen in pixels, degrees, "
        "cm or mm "
        "is needed, or "
        "--units and --origin to say how the numbers lie on the screen",
        file, system, unit);
}

}  // namespace

GazeFrame bids_frame(const std::filesystem::path& physio, const Sidecar& sidecar,
                     ImportContext& context) {
    const Axes& given = context.options.axes;
    Axes usual{given.unit ? std::nullopt : unit_in(sidecar, physio.string())};
    Geometry stated;
    context.source.is_export = false;
    const Sidecar events(physio, "events", context);
    if (const auto file = events.giving("StimulusPresentation")) {
        const JsonObject shown = file->object("StimulusPresentation");
        context.source.is_export =
            shown.has("SoftwareName") && shown.at("SoftwareName") == "looknext";
        stated = geometry_in(shown, context);
        usual.origin = origin_in(shown, given);
    }
    return context.frame(context.screen(physio.string(), stated), usual);
}

}  // namespace looknext

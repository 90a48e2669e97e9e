#include "cli/options/picture_options.hpp"

#include "core/error.hpp"

namespace looknext::cli {

std::optional<Color> background_of(const Arguments& arguments) {
    if (!arguments.has("background")) {
        return {};
    }
    const std::optional<Color> color = parse_color(arguments.text("background"));
    if (!color) {
        throw InputError("--background {}: allowed: {}", arguments.text("background"),
                         color_syntax);
    }
    return color;
}

PictureTask picture_task(PictureInput image, double width_deg, std::vector<PictureInput> targets,
                         const Arguments& arguments) {
    PictureTask task{.image = std::move(image),
                     .width_deg = width_deg,
                     .background = background_of(arguments),
                     .targets = std::move(targets),
                     .objects = arguments.text_or("objects", ""),
                     .settings = arguments.all("set")};
    if (arguments.has("gaze")) {
        std::tie(task.gaze.x, task.gaze.y) = arguments.pair("gaze", ',');
    }
    if (arguments.has("target-deg")) {
        task.target_deg = arguments.number("target-deg", 0.01, 180);
    }
    for (const std::string& text : arguments.all("pertinence")) {
        task.pertinences.push_back(
            Arguments({}, {{"pertinence", {text}}}).number("pertinence", 0, 1));
    }
    return task;
}

ScanpathOptions scanpath_options(const Arguments& arguments) {
    ScanpathOptions options;
    if (arguments.has("max-saccades")) {
        options.max_saccades = static_cast<int>(arguments.integer("max-saccades", 1, 1000));
    }
    options.seed = arguments.integer_or("seed", 0, 1L << 53, options.seed);
    return options;
}

}  // namespace looknext::cli

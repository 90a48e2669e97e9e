#include "cli/picture_options.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace looknext::cli {

std::vector<Option> picture_options_and(const std::vector<Option>& own) {
    std::vector<Option> options{
        {"width-deg", "W", "the picture's width in degrees of visual angle (needed)"},
        {"gaze", "X,Y", "the gaze in degrees from the picture's centre, y up (default: 0,0)"},
        {"target", "PICTURE", "a picture of what is sought; its backdrop is removed", true},
        {"pertinence", "P", "from 0 to 1, once for each --target (default: 1)", true},
        {"target-deg", "D",
         "the longer side of a target's picture (default: as large as it was "
         "learned, or else at the scale of IMAGE)"},
        {"objects", "FILE", "objects from `looknext train`, among which the targets are"},
        {"set", "KEY=VALUE", "an observer's parameter, such as observer.model=tva2011 or f_map=32",
         true},
    };
    options.insert(options.end(), own.begin(), own.end());
    options.push_back({"force", "", "replace the file of --out"});
    return options;
}

PictureTask picture_task(const Arguments& arguments, std::string fallback_model) {
    PictureTask task{.image = arguments.operands()[0],
                     .width_deg = arguments.number("width-deg", 0.01, 180),
                     .background = background_of(arguments),
                     .objects = arguments.text_or("objects", ""),
                     .settings = arguments.all("set"),
                     .fallback_model = std::move(fallback_model)};
    if (arguments.has("gaze")) {
        std::tie(task.gaze.x, task.gaze.y) = arguments.pair("gaze", ',');
    }
    if (arguments.has("target-deg")) {
        task.target_deg = arguments.number("target-deg", 0.01, 180);
    }
    for (const std::string& target : arguments.all("target")) {
        task.targets.emplace_back(target);
    }
    for (const std::string& text : arguments.all("pertinence")) {
        task.pertinences.push_back(
            Arguments({}, {{"pertinence", {text}}}).number("pertinence", 0, 1));
    }
    return task;
}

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

std::filesystem::path claim_png(const Arguments& arguments) {
    std::filesystem::path file = arguments.text("out");
    if (lower_case(file.extension().string()) != ".png") {
        throw InputError(
            "--out {}: allowed: a name that ends in .png; the table goes to standard output",
            file.string());
    }
    claim_output_file(file, arguments.has("force"));
    return file;
}

void print_notes(const std::vector<std::string>& notes) {
    for (const std::string& note : notes) {
        fmt::print(stderr, "{}\n", note);
    }
}

}  // namespace looknext::cli

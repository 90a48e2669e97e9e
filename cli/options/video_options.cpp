#include "cli/options/video_options.hpp"

#include <cmath>

#include "core/error.hpp"
#include "experiments/recorded_subjects.hpp"
#include "io/results/results.hpp"

namespace looknext::cli {
namespace {

void read_crop(const Arguments& arguments, viewer::VideoOptions& options) {
    const std::string& typed = arguments.text("crop");
    options.crop_to_content = lower_case(typed) == "auto";
    if (options.crop_to_content) {
        return;
    }
    const Names sides = split(lower_case(typed), 'x');
    const auto side = [&](std::size_t i) {
        return sides.size() == 2 ? parse_number(sides[i]).value_or(0) : 0;
    };
    if (std::min(side(0), side(1)) < 1) {
        throw InputError(
            "--crop {}: allowed: auto, or a width and a height of at least 1 degree, such as 24x16",
            typed);
    }
    options.crop_half_extent = PointDeg{side(0) / 2, side(1) / 2};
}

viewer::Titles titles_from(const Arguments& arguments, std::size_t views) {
    viewer::Titles titles{.panels = arguments.all("panel-title")};
    if (arguments.has("title")) {
        titles.heading = arguments.text("title");
    }
    const std::size_t panels = views * (arguments.has("beside") ? 2 : 1);
    if (!titles.panels.empty() && (panels == 1 || titles.panels.size() > panels)) {
        throw InputError("--panel-title {}: the picture has {}; --title names the whole",
                         titles.panels.back(), count_of(panels, "panel"));
    }
    return titles;
}

viewer::VideoOptions video_options(const Arguments& arguments) {
    viewer::VideoOptions options{
        .out = arguments.text("out"),

        .views = views_from(arguments),
        .size = size_from(arguments),
        .framed = arguments.has("framed") || (arguments.has("crop") && !arguments.has("heat-map")),
        .slow = slow_from(arguments),
        .lead_ms = arguments.has("lead-ms") ? std::optional(arguments.number("lead-ms", 0, 60000))
                                            : std::nullopt,
        .hold_ms = arguments.number_or("hold-ms", 0, 60000, 0)};
    options.titles = titles_from(arguments, options.views.size());
    if (arguments.has("crop")) {
        read_crop(arguments, options);
    }
    if (arguments.has("fps")) {
        options.fps = arguments.number("fps", 1, 1000);
    }
    if (arguments.has("at-ms")) {
        options.at_ms = arguments.number("at-ms", -1e12, 1e12);
    }
    return options;
}

}  // namespace

std::shared_ptr<viewer::Recording> recording_from(const TrialSource& trials,
                                                  const Arguments& arguments,
                                                  const Monitor& monitor) {
    const std::vector<std::string> settings = arguments.all("set");
    auto recording = std::make_shared<viewer::Recording>(
        trials, recorded_subjects(trials, settings, monitor), monitor);
    if (!settings.empty()) {
        // A mistyped setting is refused now, whether or not a view comes to use it.
        const auto reader = trials.read();
        if (auto trial = reader->next(); trial && (trial->scene = reader->scene())) {
            recording->observer_of()(*trial);
        }
    }
    return recording;
}

std::vector<viewer::View> views_from(const Arguments& arguments) {
    return viewer::parse_views(arguments.text_or("view", "display"));
}

std::optional<viewer::SizePx> size_from(const Arguments& arguments) {
    if (!arguments.has("size")) {
        return std::nullopt;
    }
    constexpr int least = 120;
    constexpr int most = 8192;
    const auto [width, height] = arguments.pair("size", 'x');
    for (const double side : {width, height}) {
        if (side < least || side > most || side != std::floor(side)) {
            throw InputError("--size {}: allowed: whole numbers from {} to {}, such as 1280x720",
                             arguments.text("size"), least, most);
        }
    }
    return viewer::SizePx{static_cast<int>(width), static_cast<int>(height)};
}

double slow_from(const Arguments& arguments) {
    return arguments.number_or("slow", 0.01, 1000, 1);
}

viewer::VideoSummary write_as_asked(const TrialSource& trials,
                                    const std::optional<TrialSource>& beside,
                                    const Arguments& arguments, const Monitor& monitor) {
    const bool heat_map = arguments.has("heat-map");
    for (const char* option : {"beside", "view", "at-ms", "framed"}) {
        if (heat_map && arguments.has(option)) {
            throw InputError("--{} does not go with --heat-map", option);
        }
    }
    viewer::VideoOptions options = video_options(arguments);
    const viewer::Selection selection{
        recording_from(trials, arguments, monitor),
        viewer::Choice(arguments.text_or("subject", heat_map ? "all" : "")),
        viewer::Choice(arguments.text_or("trial", "")),
        beside ? recording_from(*beside, arguments, monitor) : nullptr,
        viewer::parse_match(arguments.text_or("match", "display"))};
    Paths inputs = files_of(selection.recording->trials());
    if (selection.beside) {
        std::ranges::copy(files_of(selection.beside->trials()), std::back_inserter(inputs));
    }
    std::optional<OutputFolder> frames;
    if (options.out.empty() || options.out.has_extension() || heat_map) {
        arguments.output_file(inputs);
    } else {
        options.out = frames.emplace(arguments.output(Output::Kind::frames, inputs)).draft() / "";
    }
    const viewer::VideoSummary done =
        heat_map ? viewer::write_heat_map(selection, options,
                                          arguments.number_or("sigma-deg", 0.05, 20, 1))
                 : viewer::write_video(selection, options);
    if (frames) {
        frames->deliver();
    }
    return done;
}

}  // namespace looknext::cli

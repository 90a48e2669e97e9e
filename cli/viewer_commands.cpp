#include <cmath>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "experiments/recorded_subjects.hpp"
#include "io/results/results.hpp"
#include "sim/viewer/frame/drawing.hpp"
#include "sim/viewer/recording.hpp"
#include "sim/viewer/video.hpp"
#include "sim/viewer/views.hpp"
#include "sim/viewer/window/watch.hpp"

namespace looknext::cli {
namespace {

std::vector<Option> with_viewer_options(std::vector<Option> options) {
    options.insert(
        options.end(),
        {{"view", "NAMES",
          "display (default), retina, regions, objects, priority or inhibition; a list with "
          "commas, or all, is tiled"},
         {"size", "WxH", "in pixels, such as 1280x720"},
         {"slow", "K", "slow motion: 4 plays at a quarter of the speed, 0.5 at twice the speed"},
         {"set", "KEY=VALUE", "change the observer of the model's views, as in observer.f_map=32",
          true}});
    return options;
}

std::shared_ptr<viewer::Recording> recording_from(const std::filesystem::path& folder,
                                                  const Arguments& arguments) {
    const std::vector<std::string> settings = arguments.all("set");
    const TrialSource trials = open_results(folder);
    auto recording = std::make_shared<viewer::Recording>(
        trials, recorded_subjects(trials, settings, terminal()), terminal());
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

void view(const Arguments& arguments) {
    viewer::WindowOptions options{.views = views_from(arguments),
                                  .slow = slow_from(arguments),
                                  .paused = arguments.has("paused"),
                                  .screenshot_folder = arguments.text_or("screenshots", ".")};
    options.size = size_from(arguments).value_or(options.size);
    viewer::watch_recording({recording_from(arguments.operands()[0], arguments),
                             viewer::Choice(arguments.text_or("subject", "")),
                             viewer::Choice(arguments.text_or("trial", ""))},
                            options);
}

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

void video(const Arguments& arguments) {
    const bool heat_map = arguments.has("heat-map");
    for (const char* option : {"beside", "view", "at-ms", "framed"}) {
        if (heat_map && arguments.has(option)) {
            throw InputError("--{} does not go with --heat-map", option);
        }
    }
    viewer::VideoOptions options = video_options(arguments);
    const viewer::Selection selection{
        recording_from(arguments.operands()[0], arguments),
        viewer::Choice(arguments.text_or("subject", heat_map ? "all" : "")),
        viewer::Choice(arguments.text_or("trial", "")),
        arguments.has("beside") ? recording_from(arguments.text("beside"), arguments) : nullptr,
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
    fmt::print(stderr, "wrote {}: {}x{}, {}{}\n", arguments.text("out"), done.size.width,
               done.size.height, count_of(done.trials, "trial"),
               done.seconds > 0 ? fmt::format(", {:.2f} s", done.seconds) : "");
}

}  // namespace

Command view_command() {
    return {
        "view",
        "DIR",
        "replay a results folder in the gaze window",
        with_viewer_options({{"subject", "S", "begin with this subject"},
                             {"trial", "T", "begin with this trial"},
                             {"paused", "", "wait for the space bar"},
                             {"screenshots", "DIR", "where the S key saves (default: here)"}}),
        view,
    };
}

Command video_command() {
    return {
        "video",
        "DIR",
        "write trials as MP4, GIF or PNG frames, or as a still scanpath or heat map",
        with_viewer_options({
            {"out", "FILE", "NAME.mp4, NAME.gif, NAME.png for a still, or FOLDER/ for PNG frames"},
            {"subject", "S",
             "default: the first; several, as in 1-5 or ab,cd or all, are overlaid"},
            {"trial", "T", "default: the first; several, as in 1-10 or 2,7 or all, play in turn"},
            {"beside", "DIR",
             "show the same trial of another folder next to it: model beside human"},
            {"match", "HOW",
             "what makes others' trials the same: display (default), condition, number or any"},
            {"framed", "",
             "put the heading above the display; by default frames have the screen's pixels"},
            {"crop", "WxH",
             "show only the middle of the screen, in degrees; auto fits the items and the gaze"},
            {"title", "TEXT",
             "in place of the subject, trial and factors; the mark of simulated data stays"},
            {"panel-title", "TEXT", "of the next tiled panel", true},
            {"fps", "N", "frames a second (default: 60, or 25 for a GIF)"},
            {"lead-ms", "MS",
             "begin each trial this long before time 0 (default: just before its first item or go "
             "signal)"},
            {"hold-ms", "MS", "keep each trial's last frame this long"},
            {"at-ms", "MS", "the moment of a still (default: the whole scanpath)"},
            {"heat-map", "", "a PNG of where all subjects looked in that trial"},
            {"sigma-deg", "DEG", "the blur of a heat map (default: 1)"},
            {"force", "", "replace what --out names"},
        }),
        video,
    };
}

}  // namespace looknext::cli

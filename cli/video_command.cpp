#include <cstdio>

#include "cli/command.hpp"
#include "cli/viewer_options.hpp"
#include "core/error.hpp"
#include "sim/viewer/video.hpp"

namespace looknext::cli {
namespace {

viewer::VideoOptions video_options(const Arguments& arguments) {
    viewer::VideoOptions options{.out = arguments.text("out"),
                                 .force = arguments.has("force"),
                                 .views = views_from(arguments),
                                 .size = size_from(arguments),
                                 .framed = arguments.has("framed"),
                                 .slow = slow_from(arguments),
                                 .lead_ms = arguments.number_or("lead-ms", 0, 60000, 0),
                                 .hold_ms = arguments.number_or("hold-ms", 0, 60000, 0)};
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
    const viewer::VideoOptions options = video_options(arguments);
    const viewer::Selection selection{
        recording_from(arguments.operands()[0], arguments),
        viewer::Choice(arguments.text_or("subject", heat_map ? "all" : "")),
        viewer::Choice(arguments.text_or("trial", "")),
        arguments.has("beside") ? recording_from(arguments.text("beside"), arguments) : nullptr,
        viewer::parse_match(arguments.text_or("match", "display"))};
    const viewer::VideoSummary done =
        heat_map ? viewer::write_heat_map(selection, options,
                                          arguments.number_or("sigma-deg", 0.05, 20, 1))
                 : viewer::write_video(selection, options);
    fmt::print(stderr, "wrote {}: {}x{}, {} trial{}{}\n", options.out.string(), done.size.width,
               done.size.height, done.trials, done.trials == 1 ? "" : "s",
               done.seconds > 0 ? fmt::format(", {:.2f} s", done.seconds) : "");
}

const Registration registration({
    "video",
    "DIR",
    "write trials as MP4, GIF or PNG frames, or as a still scanpath or heat map",
    with_viewer_options({
        {"out", "FILE", "NAME.mp4, NAME.gif, NAME.png for a still, or FOLDER/ for PNG frames"},
        {"subject", "S", "default: the first; several, as in 1-5 or ab,cd or all, are overlaid"},
        {"trial", "T", "default: the first; several, as in 1-10 or 2,7 or all, play in turn"},
        {"beside", "DIR", "show the same trial of another folder next to it: model beside human"},
        {"match", "HOW",
         "what makes others' trials the same: display (default), condition, number or any"},
        {"framed", "",
         "put the heading above the display; by default frames have the screen's pixels"},
        {"fps", "N", "frames a second (default: 60, or 25 for a GIF)"},
        {"lead-ms", "MS", "begin each trial this long before time 0"},
        {"hold-ms", "MS", "keep each trial's last frame this long"},
        {"at-ms", "MS", "the moment of a still (default: the whole scanpath)"},
        {"heat-map", "", "a PNG of where all subjects looked in that trial"},
        {"sigma-deg", "DEG", "the blur of a heat map (default: 1)"},
        {"force", "", "replace what --out names"},
    }),
    video,
});

}  // namespace
}  // namespace looknext::cli

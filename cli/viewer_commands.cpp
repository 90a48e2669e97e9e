#include <cstdio>

#include "cli/command.hpp"
#include "cli/options/video_options.hpp"
#include "cli/terminal.hpp"
#include "io/results/results.hpp"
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

void view(const Arguments& arguments) {
    viewer::WindowOptions options{.views = views_from(arguments),
                                  .slow = slow_from(arguments),
                                  .paused = arguments.has("paused"),
                                  .screenshot_folder = arguments.text_or("screenshots", ".")};
    options.size = size_from(arguments).value_or(options.size);
    viewer::watch_recording(
        {recording_from(open_results(arguments.operands()[0]), arguments, terminal()),
         viewer::Choice(arguments.text_or("subject", "")),
         viewer::Choice(arguments.text_or("trial", ""))},
        options);
}

void video(const Arguments& arguments) {
    const TrialSource trials = open_results(arguments.operands()[0]);
    const viewer::VideoSummary done = write_as_asked(
        trials,
        arguments.has("beside") ? std::optional(open_results(arguments.text("beside")))
                                : std::nullopt,
        arguments, terminal());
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

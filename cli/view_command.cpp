#include "cli/command.hpp"
#include "cli/viewer_options.hpp"
#include "sim/viewer/window/watch.hpp"

namespace looknext::cli {
namespace {

void view(const Arguments& arguments) {
    viewer::WindowOptions options{.views = views_from(arguments),
                                  .slow = slow_from(arguments),
                                  .paused = arguments.has("paused"),
                                  .screenshot_folder = arguments.text_or("screenshots", ".")};
    options.size = size_from(arguments).value_or(options.size);
    viewer::watch_folder({recording_from(arguments.operands()[0], arguments),
                          viewer::Choice(arguments.text_or("subject", "")),
                          viewer::Choice(arguments.text_or("trial", ""))},
                         options);
}

const Registration registration({
    "view",
    "DIR",
    "replay a results folder in the gaze window",
    with_viewer_options({{"subject", "S", "begin with this subject"},
                         {"trial", "T", "begin with this trial"},
                         {"paused", "", "wait for the space bar"},
                         {"screenshots", "DIR", "where the S key saves (default: here)"}}),
    view,
});

}  // namespace
}  // namespace looknext::cli

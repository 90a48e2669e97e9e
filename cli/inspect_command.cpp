#include <fmt/core.h>

#include "cli/picture_options.hpp"
#include "core/files.hpp"
#include "experiments/objects/inspection.hpp"
#include "stimuli/picture.hpp"

namespace looknext::cli {
namespace {

void run(const Arguments& arguments) {
    PictureTask task = picture_task(arguments, "tva2011");
    task.background = task.background.value_or(Color{});
    const bool with_sheet = arguments.has("out");
    const std::filesystem::path file = with_sheet ? claim_png(arguments) : "";
    const Inspection inspection = arguments.has("sweep")
                                      ? inspect_sweep(task, arguments.all("sweep"), with_sheet)
                                      : inspect(task, with_sheet);
    if (inspection.sheet) {
        write_file(file, encode_png(*inspection.sheet));
    }
    fmt::print("{}", inspection.table);
    print_notes(inspection.notes);
}

const Registration registration({
    "inspect",
    "IMAGE",
    "list the proto-objects of a picture as CSV, and draw the stages of perception",
    picture_options_and({
        {"background", "COLOR", "the colour beyond the picture (default: black)"},
        {"sweep", "KEY=A,B,C",
         "compare the values of one or two parameters, or name a figure of the thesis: fig5.8 to "
         "fig5.12",
         true},
        {"out", "PNG", "draw the stages, or the panels of a sweep"},
    }),
    run,
});

}  // namespace
}  // namespace looknext::cli

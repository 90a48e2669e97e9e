#include "cli/picture_options.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "experiments/objects/train_folder.hpp"

namespace looknext::cli {
namespace {

Screen screen_of(const Arguments& arguments) {
    const Screen standard;
    auto [width, height] = std::pair<double, double>(standard.width_px(), standard.height_px());
    if (arguments.has("pixels")) {
        std::tie(width, height) = arguments.pair("pixels", 'x');
    }
    if (std::min(width, height) < 1 || std::max(width, height) > max_side_px ||
        width * height > max_pixels || width != std::floor(width) || height != std::floor(height)) {
        throw InputError("--pixels {}: allowed: whole numbers from 1 to {}, and {} pixels in all",
                         arguments.text("pixels"), max_side_px, max_pixels);
    }
    return {static_cast<int>(width), static_cast<int>(height),
            arguments.number_or("pixels-per-degree", std::max(width, height) / 180, 1000,
                                standard.pixels_per_degree()),
            background_of(arguments).value_or(Color{})};
}

void run(const Arguments& arguments) {
    TrainRequest request{.folder = arguments.operands()[0],
                         .showing = {screen_of(arguments),
                                     arguments.number_or("size-deg", 0.01, 90, Showing{}.size_deg),
                                     !arguments.has("keep-backdrop")},
                         .settings = arguments.all("set"),
                         .out = arguments.text_or("out", ""),
                         .force = arguments.has("force")};
    if (arguments.has("views")) {
        for (const std::string& angle : split(arguments.text("views"), ',')) {
            request.views_deg.push_back(
                static_cast<int>(Arguments({}, {{"views", {angle}}}).integer("views", -360, 360)));
        }
    }
    if (arguments.has("alpha")) {
        request.alpha = arguments.number("alpha", 1e-6, 1);
    }
    const TrainSummary summary = train_folder(request);
    fmt::print("{}", summary.text);
    std::fflush(stdout);
    print_notes(summary.notes);
}

const Registration registration({
    "train",
    "FOLDER",
    "learn objects from pictures: one file or one subfolder for each",
    {
        {"out", "FILE", "the learned objects; the report goes beside it (default: under results/)"},
        {"size-deg", "D", "the longer side of each picture on the screen (default: 2)"},
        {"background", "COLOR", "the screen's colour (default: black)"},
        {"pixels", "WxH", "the screen, which the positions span (default: 1024x768)"},
        {"pixels-per-degree", "N", "its scale (default: 32)"},
        {"keep-backdrop", "", "leave a picture's near-uniform backdrop in place"},
        {"views", "A,B", "of files named NAME__ANGLE, use only these angles (default: all)"},
        {"alpha", "X", "choose the hidden units and learning steps that give this mu_alpha"},
        {"set", "KEY=VALUE", "an observer's parameter, such as observer.model=tva2011 or hidden=20",
         true},
        {"force", "", "replace the file and its report"},
    },
    run,
});

}  // namespace
}  // namespace looknext::cli

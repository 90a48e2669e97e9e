#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/options/picture_options.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/screen.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "experiments/objects/inspection.hpp"
#include "experiments/objects/picture_search.hpp"
#include "experiments/objects/replication.hpp"
#include "experiments/objects/train_folder.hpp"
#include "io/output/delivery.hpp"
#include "stimuli/picture.hpp"

namespace looknext::cli {
namespace {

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
    options.push_back({"force", "", "replace the files that it writes"});
    return options;
}

PictureTask task_on_files(const Arguments& arguments) {
    const Names targets = arguments.all("target");
    return picture_task({arguments.operands()[0]}, arguments.number("width-deg", 0.01, 180),
                        std::vector<PictureInput>(targets.begin(), targets.end()), arguments);
}

bool is_png(const std::filesystem::path& file) {
    return lower_case(file.extension().string()) == ".png";
}

std::filesystem::path output_png(const Arguments& arguments) {
    const std::filesystem::path file = arguments.text("out");
    if (!is_png(file)) {
        throw InputError(
            "--out {}: allowed: a name that ends in .png; the table goes to standard output",
            file.string());
    }
    return arguments.output_file();
}

void inspect_picture(const Arguments& arguments) {
    PictureTask task = task_on_files(arguments);
    if (task.objects.empty()) {
        task.settings.insert(task.settings.begin(), "model=tva2011");
    }
    task.background = task.background.value_or(Color{});
    const bool with_sheet = arguments.has("out");
    const std::filesystem::path file = with_sheet ? output_png(arguments) : "";
    const Inspection inspection =
        arguments.has("sweep") ? inspect_sweep(task, arguments.all("sweep"), with_sheet, terminal())
                               : inspect(task, with_sheet, terminal());
    if (inspection.sheet) {
        write_file(file, encode_png(*inspection.sheet));
    }
    fmt::print("{}", csv_text(inspection.objects));
}

Paths density_files(const Arguments& arguments) {
    Paths files;
    for (const std::string& name : arguments.all("density")) {
        const std::filesystem::path& file = files.emplace_back(name);
        if (!is_png(file) && lower_case(file.extension().string()) != ".csv") {
            throw InputError("--density {}: allowed: a name that ends in .png or .csv", name);
        }
        arguments.check_further_output("density", file);
    }
    return files;
}

void search(const Arguments& arguments) {
    PictureTask task = task_on_files(arguments);
    const Paths densities = density_files(arguments);
    task.with_density = !densities.empty();
    const auto [max_saccades, seed] = scanpath_options(arguments);
    std::filesystem::path file =
        arguments.has("out") ? output_png(arguments) : arguments.output_file();

    const PictureSearch search = search_picture(task, max_saccades, seed, terminal());
    const std::string table = csv_text(search.fixations);
    if (file.empty()) {
        file = make_folder({}, "scanpath") / "scanpath.png";
        write_file(file.parent_path() / "scanpath.csv", table);
    }
    write_file(file, encode_png(search.sheet));
    for (const std::filesystem::path& name : densities) {
        write_file(name, is_png(name) ? encode_png(picture_of(*search.density))
                                      : csv_text(*search.density));
    }
    fmt::print("{}", table);
    terminal().note("The scanpath is drawn in " + file.string());
}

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

void train(const Arguments& arguments) {
    TrainRequest request{.folder = arguments.operands()[0],
                         .showing = {screen_of(arguments),
                                     arguments.number_or("size-deg", 0.01, 90, Showing{}.size_deg),
                                     !arguments.has("keep-backdrop")},
                         .settings = arguments.all("set"),
                         .out = arguments.text_or("out", ""),
                         .force = arguments.has("force")};
    if (arguments.has("views")) {
        const std::vector<long> angles = arguments.integers("views", -360, 360);
        request.views_deg.assign(angles.begin(), angles.end());
    }
    if (arguments.has("alpha")) {
        request.alpha = arguments.number("alpha", 1e-6, 1);
    }
    fmt::print("{}", train_folder(request, terminal()));
}

void replicate(const Arguments& arguments) {
    const Replication replication =
        replicate_thesis({arguments.operands()[0], arguments.all("set"),
                          arguments.text_or("out", ""), arguments.has("force")},
                         terminal());
    print_report(replication.summary, replication.report.parent_path());
}

}  // namespace

Command inspect_command() {
    return {
        "inspect",
        "IMAGE",
        "list the proto-objects of a picture as CSV, and draw the stages of perception",
        picture_options_and({
            {"background", "COLOR", "the colour beyond the picture (default: black)"},
            {"sweep", "KEY=A,B,C",
             "compare the values of one or two parameters, or name a figure of the thesis: fig5.8 "
             "to "
             "fig5.12",
             true},
            {"out", "PNG", "draw the stages, or the panels of a sweep"},
        }),
        inspect_picture,
    };
}

Command search_command() {
    return {
        "search",
        "IMAGE",
        "simulate a search of a picture, or free viewing: the scanpath as CSV and as a picture",
        picture_options_and({
            {"background", "COLOR",
             "the colour beyond the picture and behind the target (default: that of most of the "
             "picture's border, or else black)"},
            {"max-saccades", "N",
             "stop after N saccades (default: at the answer; 12 where there is none)"},
            {"density", "FILE",
             "also write where the saccades of many scanpaths land, as .png or .csv", true},
            {"seed", "N", "another seed gives another scanpath (default: 1)"},
            {"out", "PNG", "where to draw it (default: a fresh folder under results/)"},
        }),
        search,
    };
}

Command train_command() {
    return {
        "train",
        "FOLDER",
        "learn objects from pictures: one file or one subfolder for each",
        {
            {"out", "FILE",
             "the learned objects; the report goes beside it (default: under results/)"},
            {"size-deg", "D", "the longer side of each picture on the screen (default: 2)"},
            {"background", "COLOR", "the screen's colour (default: black)"},
            {"pixels", "WxH", "the screen, which the positions span (default: 1024x768)"},
            {"pixels-per-degree", "N", "its scale (default: 32)"},
            {"keep-backdrop", "", "leave a picture's near-uniform backdrop in place"},
            {"views", "A,B", "of files named NAME__ANGLE, use only these angles (default: all)"},
            {"alpha", "X", "choose the hidden units and learning steps that give this mu_alpha"},
            {"set", "KEY=VALUE",
             "an observer's parameter, such as observer.model=tva2011 or hidden=20", true},
            {"force", "", "replace the file and its report"},
        },
        train,
    };
}

Command replicate_command() {
    return {
        "replicate",
        "COIL_FOLDER",
        "repeat Chapter 10 and Figs. 5.8-5.12 of the thesis on the COIL-100 pictures",
        {
            {"out", "DIR", "where the report goes (default: a fresh folder under results/)"},
            {"set", "KEY=VALUE", "depart from the thesis's parameters in Chapter 10: p_min=62",
             true},
            {"force", "", "replace an earlier report"},
        },
        replicate,
    };
}

}  // namespace looknext::cli

#include <functional>

#include "io/readers/json_scanpath.hpp"
#include "io/readers/readers.hpp"
#include "io/readers/shown_screen.hpp"

namespace looknext {
namespace {

// Its pictures are padded to the screen. Those with a target lie in a folder for each task.
std::shared_ptr<const Scene> scene_of(const JsonObject& scanpath, const std::filesystem::path& file,
                                      const GazeFrame& frame, ImportContext& context) {
    ShownScreen shown(context, file, frame);
    if (!context.options.pictures.empty()) {
        shown.add_picture(fmt::format("{}/{}", scanpath.has("task") ? scanpath.text("task") : ".",
                                      scanpath.text("name")),
                          frame.screen().to_px({}), true);
    }
    if (scanpath.has("bbox") && !scanpath.at("bbox").empty() &&
        !(scanpath.has("condition") && scanpath.text("condition") == "absent")) {
        const std::vector<double> box = scanpath.list("bbox", 4);
        raster::BoxPx target;
        target.add(frame.to_px(box[0], box[1]));
        target.add(frame.to_px(box[0] + box[2], box[1] + box[3]));
        shown.add_area(target, Role::target, 1);
    }
    return shown.scene();
}

}  // namespace

void read_coco_search(const std::filesystem::path& file, ImportContext& context) {
    const Json scanpaths = read_json(file);
    if (!scanpaths.is_array() || (!scanpaths.empty() && !scanpaths[0].contains("X"))) {
        throw InputError(
            "{}: only the JSON of ViSioNS and of COCO-Search18 is read, and this is neither",
            file.string());
    }
    const bool is_given = context.options.geometry.pixels || context.options.experiment;
    const GazeFrame frame = context.frame(context.screen(
        file.string(), is_given ? Geometry{} : Geometry{Geometry::Pixels{1680, 1050}}));
    for (std::size_t index = 0; index < scanpaths.size(); ++index) {
        const JsonObject scanpath{scanpaths[index],
                                  fmt::format("{}: scanpath {}", file.string(), index + 1)};
        RecordedTrial trial;
        trial.origin = scanpath.place;
        trial.subject =
            scanpath.has("subject") ? scanpath.text("subject") : context.subject_of(file);
        trial.variables.append("image", scanpath.text("name"));
        for (const auto& [key, name] : {std::pair{"task", "task"},
                                        {"condition", "condition"},
                                        {"split", "split"},
                                        {"correct", "correct"},
                                        {"RT", "rt_ms"}}) {
            if (scanpath.has(key)) {
                trial.variables.append(name, scanpath.text(key));
            }
        }
        read_scanpath(scanpath, std::bind_front(&GazeFrame::gaze, &frame), trial, context);
        trial.scene = scene_of(scanpath, file, frame, context);
        context.add(std::move(trial));
    }
    if (context.options.pictures.empty()) {
        context.note(
            "the trials have their target's box but no pictures; --pictures names their folder");
    }
}

}  // namespace looknext

#include <algorithm>

#include "core/json.hpp"
#include "core/text.hpp"
#include "io/readers/json_scanpath.hpp"
#include "io/readers/readers.hpp"
#include "io/readers/shown_screen.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

/// The entries of a data set's trials_properties.json, by picture.
struct DataSet {
    fs::path folder;
    fs::path file;
    std::map<std::string, Json> trials;
};

DataSet find_data_set(const fs::path& file, ImportContext& context) {
    const fs::path& named = context.options.pictures;
    fs::path folder =
        fs::weakly_canonical(fs::absolute(named.empty() ? file.parent_path() / "." : named));
    for (int level = 0; level < 4; ++level, folder = folder.parent_path()) {
        const fs::path properties = folder / "trials_properties.json";
        if (fs::is_regular_file(properties)) {
            DataSet data{fs::canonical(folder), properties};
            Json trials = read_json(properties);
            if (!trials.is_array()) {
                throw InputError("{}: a list in brackets is needed", properties.string());
            }
            for (Json& trial : trials) {
                const std::string image = JsonObject{trial, properties.string()}.text("image");
                data.trials.emplace(image, std::move(trial));
            }
            context.other_inputs.insert(properties);
            return data;
        }
    }
    context.note(
        "no trials_properties.json was found, so the trials have their target's box but no "
        "pictures; --pictures names the folder that holds it, images/ and templates/");
    return {};
}

std::optional<std::string> picture_in(const fs::path& folder, const std::string& name,
                                      ImportContext& context) {
    std::error_code unusable;
    if (!fs::is_regular_file(folder / name, unusable)) {
        context.dropped.add(fmt::format("pictures that {} lacks", folder.string()));
        return std::nullopt;
    }
    return *context.other_inputs.insert(fs::canonical(folder / name)).first;
}

/// Where a trial's picture lies on the screen, and how a scanpath's coordinates map onto it.
struct Placement {
    Screen screen;
    double width_px = 0;
    PointPx corner;
    PointPx cell{1, 1};

    // A model's positions are whole cells of a grid, and stand for the cells' centres.
    PointDeg gaze(double x, double y) const {
        const double half = cell.x > 1 ? 0.5 : 0;
        return GazeFrame(screen, {})
            .gaze(corner.x + (x + half) * cell.x, corner.y + (y + half) * cell.y);
    }
};

Placement place(const JsonObject& scanpath, const std::optional<JsonObject>& properties,
                const fs::path& file, ImportContext& context) {
    const auto size_in = [&](const JsonObject& entry) {
        return stated_pixels(file.string(), entry.number("image_width"),
                             entry.number("image_height"));
    };
    constexpr int smallest_picture_px = 128;
    const Geometry::Pixels grid = size_in(scanpath);
    const auto& given = context.options.geometry.pixels;
    const bool is_grid = std::max(grid.width, grid.height) < smallest_picture_px;
    if (!properties && is_grid && !given) {
        throw InputError(
            "{}: positions are cells of a {}x{} grid; pass the pictures' size with "
            "--pixels, or their folder with --pictures",
            file.string(), grid.width, grid.height);
    }
    const Geometry::Pixels picture = properties ? size_in(*properties) : is_grid ? *given : grid;
    const Screen& screen = context.screen(file.string(), given ? Geometry{} : Geometry{picture});
    return {
        screen,
        1.0 * picture.width,
        {(screen.width_px() - picture.width) / 2.0, (screen.height_px() - picture.height) / 2.0},
        {1.0 * picture.width / grid.width, 1.0 * picture.height / grid.height}};
}

std::shared_ptr<const Scene> scene_of(const std::string& image, const JsonObject& scanpath,
                                      const std::optional<JsonObject>& properties,
                                      const Placement& placement, const DataSet& data,
                                      ImportContext& context) {
    raster::BoxPx box;
    if (properties) {
        box.min = {properties->number("target_matched_column"),
                   properties->number("target_matched_row")};
        box.max = {box.min.x + properties->number("target_width"),
                   box.min.y + properties->number("target_height")};
    } else {
        const std::vector<double> edges = scanpath.list("target_bbox", 4);
        const auto [x, y] = placement.cell;
        const double last = x > 1 ? 1 : 0;  // a box of cells includes its last row and column
        box = {{edges[1] * x, edges[0] * y}, {(edges[3] + last) * x, (edges[2] + last) * y}};
    }
    for (PointPx* corner : {&box.min, &box.max}) {
        *corner = {corner->x + placement.corner.x, corner->y + placement.corner.y};
    }
    const Item target = area_item(placement.screen, box, Role::target, 1);
    if (!placement.screen.contains(target.position) || !(target.look.size_deg > 0)) {
        throw InputError("{}: the target's box is empty or off the screen", scanpath.place);
    }
    Scene scene{.screen = placement.screen, .items = {target}};
    if (properties) {
        if (const auto picture = picture_in(data.folder / "images", image, context)) {
            scene.backdrop = {*picture, placement.width_px};
        }
        if (const auto picture =
                picture_in(data.folder / "templates", properties->text("target"), context)) {
            scene.sought.push_back(
                {{.shape = Shape::picture,
                  .size_deg = std::max(target.look.size_deg, target.look.thickness_deg),
                  .picture = *picture}});
            scene.instruction.always_present = true;
        }
    }
    return std::make_shared<const Scene>(std::move(scene));
}

void read_gaze(const JsonObject& scanpath, const Placement& placement, RecordedTrial& trial,
               ImportContext& context) {
    read_scanpath(
        scanpath, [&](double x, double y) { return placement.gaze(x, y); }, trial, context);
    // A target is found when the receptive field around the gaze touches its box.
    if (scanpath.has("receptive_width")) {
        const double radius_px = scanpath.number("receptive_width") * placement.cell.x / 2;
        context.stated_hit_radius_deg =
            std::clamp(radius_px / placement.screen.pixels_per_degree(), 0.0, 90.0);
    }
    if (scanpath.has("max_fixations")) {
        const double limit = scanpath.number("max_fixations");
        trial.variables.append("max_saccades", format_number(limit - 1));
        context.read.add("scanpaths longer than their max_fixations",
                         static_cast<double>(trial.fixations.size()) > limit ? 1 : 0);
    }
    if (scanpath.has("target_found")) {
        trial.correct = parse_truth(scanpath.text("target_found"));
        trial.outcome = trial.correct == true ? Outcome::on_target : Outcome::max_saccades;
    }
}

}  // namespace

void read_visions(const fs::path& file, ImportContext& context) {
    const Json scanpaths = read_json(file);
    if (!scanpaths.is_object()) {
        throw InputError(
            "{}: only the JSON of ViSioNS and of COCO-Search18 is read, and this is neither",
            file.string());
    }
    if (context.options.axes.is_given()) {
        throw InputError(
            "{}: ViSioNS has axes of its own, so --units, --origin and --y-axis do not apply",
            file.string());
    }
    const DataSet data = find_data_set(file, context);
    for (const auto& [image, json] : scanpaths.items()) {
        const JsonObject scanpath{json, fmt::format("{}: {}", file.string(), image)};
        RecordedTrial trial;
        trial.origin = scanpath.place;
        // Variants of one model share the name that they give, so their files' names are used.
        const std::string subject = scanpath.has("subject") ? scanpath.text("subject") : "";
        const bool is_model = lower_case(subject).ends_with(" model");
        context.file_is_simulated = context.file_is_simulated || is_model;
        trial.subject = is_model || subject.empty() || !context.options.subject.empty()
                            ? context.subject_of(file)
                            : subject;
        trial.variables.append("image", image);
        std::optional<JsonObject> properties;
        if (const auto entry = data.trials.find(image); entry != data.trials.end()) {
            properties.emplace(JsonObject{entry->second, data.file.string() + ": " + image});
        }
        if (!properties && !data.trials.empty()) {
            trial.fault = "trials whose picture is not in trials_properties.json";
        } else {
            const Placement placement = place(scanpath, properties, file, context);
            read_gaze(scanpath, placement, trial, context);
            trial.scene = scene_of(image, scanpath, properties, placement, data, context);
        }
        context.add(std::move(trial));
    }
}

}  // namespace looknext

#include "experiments/display/display.hpp"

#include <algorithm>
#include <array>

#include "core/lists.hpp"
#include "experiments/display/scene_builder.hpp"
#include "experiments/display/screen_section.hpp"
#include "experiments/display/task_section.hpp"
#include "stimuli/paradigms/layouts.hpp"
#include "stimuli/picture.hpp"

namespace looknext {
namespace {

constexpr Range any_time{-3.6e6, infinity};

Backdrop read_backdrop(const Section& display, const Screen& screen) {
    Backdrop backdrop{read_picture(display, "image")};
    const PictureSize picture = picture_size(backdrop.picture);
    const double widest_px = std::min<double>(
        screen.width_px(), 1.0 * screen.height_px() * picture.width_px / picture.height_px);
    backdrop.width_px = std::min<double>(picture.width_px, widest_px);
    if (display.has("image_width_deg")) {
        const double width_deg = display.number("image_width_deg", {0.01, 178});
        backdrop.width_px = 2 * screen.to_px({width_deg / 2, 0}).x - screen.width_px();
        if (backdrop.width_px > widest_px + 0.5) {
            display.fail(
                "image_width_deg",
                fmt::format(
                    "the picture would lie partly off the screen; allowed: at most {:.2f}",
                    2 * screen
                            .to_deg({(screen.width_px() + widest_px) / 2, screen.height_px() / 2.0})
                            .x));
        }
    }
    backdrop.onset_ms = display.number("image_onset_ms", any_time, 0);
    backdrop.offset_ms = display.number("image_offset_ms", {backdrop.onset_ms, infinity}, infinity);
    return backdrop;
}

void add_display(const Section& display, SceneBuilder& builder) {
    enum Paradigm : std::size_t { pair, eccentricity, array, items, image };
    static const std::vector<std::string> paradigms{"pair", "eccentricity", "array", "items",
                                                    "image"};
    static constexpr std::array common = std::to_array<std::string_view>(
        {"paradigm", "items", "image", "image_width_deg", "image_onset_ms", "image_offset_ms",
         "window_radius_deg", "scotoma_radius_deg"});
    for (const Node::Entry& entry : display.entries()) {
        if (!display.has("paradigm") && entry.key.starts_with("par")) {
            display.allow({}, common);  // names the misspelling
        }
    }
    const std::size_t paradigm = display.choice("paradigm", paradigms);
    if (paradigm == pair) {
        add_pair(display, common, builder);
    } else if (paradigm == eccentricity) {
        add_eccentricity(display, common, builder);
    } else if (paradigm == array) {
        add_array(display, common, builder);
    } else {
        display.allow({}, common, {}, paradigm_keys(),
                      paradigm == items ? "the paradigm 'items' has no such key"
                                        : "the paradigm 'image' has no such key");
    }
    for (const Section& item : display.sections("items")) {
        item.allow({"count"}, position_keys(), item_keys());
        const long count = item.has("count") ? item.integer("count", {0, max_items}) : 1;
        if (count == 0) {
            builder.leave_out(item, Role::distractor);
            item.keep(position_keys());
        }
        // Each instance makes its own draws.
        for (long left = count; left > 0; --left) {
            const ItemSpec spec = builder.read_item(item, Role::distractor);
            // A hidden item's place may be an empty cell.
            builder.place(spec, spec.visible ? read_position(item) : PointDeg{}, item);
            if (!spec.visible) {
                item.keep(position_keys());
            }
        }
    }
    Scene& scene = builder.scene();
    if (paradigm == image || display.has("image")) {
        scene.backdrop = read_backdrop(display, scene.screen);
    } else {
        display.pass_over({"image_width_deg", "image_onset_ms", "image_offset_ms"},
                          "the display has no image");
    }
    scene.mask = {display.number("window_radius_deg", {0, infinity}, infinity),
                  display.number("scotoma_radius_deg", any_distance, 0)};
}

std::optional<Item> read_fixation_point(const Section& section, PointDeg start) {
    section.allow({"shape", "size_deg", "color", "thickness_deg", "stroke_deg", "sides", "text",
                   "offset_ms", "visible"});
    Item point = standard_fixation_point(section.number("offset_ms", any_time, 0));
    point.position = start;
    const std::vector<std::string> drawn_shapes(
        shape_names().begin(), shape_names().begin() + static_cast<int>(Shape::gabor));
    point.look.shape = static_cast<Shape>(
        section.choice("shape", drawn_shapes, static_cast<std::size_t>(point.look.shape)));
    point.look.size_deg = section.number("size_deg", {0.01, 10}, point.look.size_deg);
    point.look.color = section.color("color", point.look.color);
    read_form(section, point.look);

    return section.flag("visible", true) ? std::optional(point) : std::nullopt;
}

/// The names that decide what these tables, and the keys of [trial] that belong to a scene, say.
Names variables_of(const Node& root, std::initializer_list<std::string_view> tables) {
    Names names = names_used(root, tables);
    const Node* trial = root.find("trial");
    const Node* task = root.find("task");
    const bool start_counts =
        root.find("fixation") != nullptr || (task != nullptr && task->find("rule") != nullptr);
    for (const std::string_view key : {"start_x_deg", "start_y_deg", "remove_found"}) {
        const bool counts = trial != nullptr && (start_counts || key == "remove_found");
        if (const Node* value = counts ? trial->find(key) : nullptr) {
            for (const std::string& name : names_used(*value)) {
                add_once(names, name);
            }
        }
    }
    return names;
}

}  // namespace

Display display_of(const std::shared_ptr<const Scene>& scene) {
    Display display{scene};
    const auto add = [&](const Appearance& look) {
        return look.shape != Shape::area ? add_once(display.item_types, look) : SIZE_MAX;
    };
    for (const SoughtObject& sought : scene->sought) {
        add(sought.look);
    }
    for (const Item& item : scene->items) {
        display.type_of_item.push_back(add(item.look));
    }
    return display;
}

PointDeg read_start(const Section& trial) {
    return {trial.number("start_x_deg", any_position, 0),
            trial.number("start_y_deg", any_position, 0)};
}

Displays::Displays(const Experiment& experiment)
    : experiment_(experiment),
      seed_(experiment.seed()),
      objects_(experiment),
      variables_used_(variables_of(experiment.root, {"screen", "display", "fixation", "task"})) {}

Names Displays::task_variables() const {
    return variables_of(experiment_.root, {"fixation", "task"});
}

void Displays::add_fixation(Scope& scope, Scene& scene) const {
    if (const Section root(experiment_.root, "", scope); root.has("fixation")) {
        Scope undrawn{scope.variables, nullptr, scope.defaults};
        scene.fixation_point = read_fixation_point(
            root.section("fixation"),
            read_start(Section(experiment_.root, "", undrawn).section("trial")));
    }
}

Scene Displays::instructed(Scene scene, Scope& scope) const {
    add_fixation(scope, scene);
    const Rule own_rule = scene.instruction.rule;
    const bool removes = scene.remove_found;
    const Section root(experiment_.root, "", scope);
    TaskSection(root).instruct(scene);
    scene.instruction.rule = root.section("task").has("rule") ? scene.instruction.rule : own_rule;
    scene.remove_found = scene.remove_found || removes;
    return scene;
}

Display Displays::read(Scope& scope) const {
    const Section root = Section(experiment_.root, "", scope);
    SceneBuilder builder(read_screen(root.section("screen")), objects_, labels_);
    if (!root.has("display")) {
        root.fail("display",
                  "the table [display] is needed, to say what is shown, unless --trials-from "
                  "brings the displays");
    }
    const TaskSection task(root);
    task.name_targets(builder);
    add_display(root.section("display"), builder);
    add_fixation(scope, builder.scene());
    task.instruct(builder.scene());
    return builder.finish(scope);
}

std::shared_ptr<const Display> Displays::of(const PlannedTrial& trial) const {
    if (trial.scene) {
        return std::make_shared<const Display>(display_of(trial.scene));
    }
    const auto work = [&] {
        RandomStream random = trial.random(seed_, "display");
        Scope scope{trial.variables, &random};
        return std::make_shared<const Display>(read(scope));
    };
    std::shared_ptr<const Display> display =
        shared_.get(fingerprint(trial.variables, variables_used_), work);
    return display->drawn ? work() : display;
}

}  // namespace looknext

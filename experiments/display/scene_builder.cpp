#include "experiments/display/scene_builder.hpp"

#include <algorithm>
#include <array>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "stimuli/picture.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

Color read_color(const Section& section) {
    const Color color = section.color("color", Appearance{}.color);
    if (!section.has("brightness")) {
        return color;
    }
    const std::optional<Color> scaled =
        with_luminance_ratio(color, section.number("brightness", {0, 1000}));
    if (!scaled) {
        section.fail("brightness", "the screen cannot show the colour this bright");
    }
    return *scaled;
}

bool is_circular(Shape shape) {
    return shape == Shape::disc || shape == Shape::ring || shape == Shape::gaussian;
}

constexpr std::string_view no_turning =
    "a disc, a ring or a gaussian looks the same when it is turned";
constexpr std::string_view not_drawn = "an area is not drawn";

/// An item's own shape or object comes before a picture that it would inherit.
bool shows_file(const Section& section) {
    return section.has("picture") &&
           (section.owns("picture") || !(section.owns("shape") || section.owns("object")));
}

double read_height(const Section& section) {
    return section.has("height_deg") ? section.number("height_deg", {0.01, 180}) : 0;
}

void read_picture_look(const Section& section, bool is_file, bool is_object, Appearance& look) {
    look.shape = Shape::picture;
    look.cut_out = section.flag("cut_out", is_object);
    look.height_deg = read_height(section);
    look.picture = is_file ? read_picture(section, "picture") : "";
    if (section.scope().use == nullptr) {
        return;
    }
    static constexpr std::array stand_in = std::to_array<std::string_view>(
        {"shape", "color", "brightness", "stroke_deg", "thickness_deg", "cycles_per_deg",
         "phase_deg", "sides", "text"});
    for (const std::string_view key : stand_in) {
        section.pass_over({key}, "a picture is shown as it is, in place of a shape");
    }
    if (const Node* shape = section.written("shape"); shape != nullptr && !is_file) {
        section.keep(stand_in);
    } else if (shape != nullptr && lower_case(shape->text()) == "picture") {
        section.value("shape");
    }
    section.pass_over({"object"}, "`picture` overrides it");
}

Appearance read_appearance(const Section& section, bool is_object) {
    Appearance look;
    look.size_deg = section.number("size_deg", {0.01, 180}, look.size_deg);
    look.orientation_deg = section.number("orientation_deg", any_angle, 0);
    if (const bool is_file = shows_file(section); is_file || is_object) {
        read_picture_look(section, is_file, is_object, look);
        return look;
    }
    look.shape = static_cast<Shape>(section.choice("shape", shape_names(), 0));
    if (look.shape == Shape::picture) {
        section.fail("picture", "the shape \"picture\" needs the path of a picture file");
    }
    look.color = read_color(section);
    read_form(section, look);
    if (look.shape == Shape::gabor) {
        look.cycles_per_deg = section.number("cycles_per_deg", {0, 100}, look.cycles_per_deg);
        look.phase_deg = section.number("phase_deg", any_angle, 0);
    }
    if (section.scope().use != nullptr) {
        section.pass_over({"cycles_per_deg", "phase_deg"}, "only a gabor has stripes");
        section.pass_over({"picture"}, "each item has a shape or an object of its own");
        section.pass_over({"cut_out"}, "only a picture can be cut out");
        if (section.has("object")) {
            section.keep(std::to_array<std::string_view>({"object", "cut_out"}));
        }
        if (is_circular(look.shape)) {
            section.discount({"orientation_deg"}, no_turning);
        } else if (look.shape == Shape::area) {
            section.discount({"color", "brightness"}, not_drawn);
        }
    }
    return look;
}

/// Reads it again with the same draws, so that each choice falls as it did, and with the continuous
/// ones pinned. The far end of a normal draw may be out of range, and then gives nothing.
std::optional<Appearance> pinned_appearance(const Section& section, bool is_object,
                                            RandomStream draws, double at) {
    Scope& scope = section.scope();
    RandomStream* const own = std::exchange(scope.random, &draws);
    scope.pinned = at;
    std::optional<Appearance> look;
    try {
        look = read_appearance(section, is_object);
    } catch (const InputError&) {
        look.reset();
    }
    scope.pinned.reset();
    scope.random = own;
    return look;
}

void read_timing(const Section& section, Item& item) {
    constexpr double hour_ms = 3.6e6;
    item.onset_ms = section.number("onset_ms", {-hour_ms, hour_ms}, 0);
    item.offset_ms = section.number("offset_ms", {-hour_ms, infinity}, infinity);
    if (section.has("preview_color")) {
        item.preview_color = section.color("preview_color");
    }
    if (item.offset_ms < item.onset_ms ||
        (item.offset_ms == item.onset_ms && !item.preview_color)) {
        section.fail("offset_ms",
                     fmt::format("allowed: a time after the onset at {} ms", item.onset_ms));
    }
}

void allow_for_variation(const ItemSpec& spec, SoughtObject& sought) {
    const auto allow = [&](const Appearance& look) {
        for (const double end : {-1, 1}) {
            Appearance jittered = scaled(look, 1 + end * spec.size_jitter);
            jittered.orientation_deg += end * spec.orientation_jitter_deg;
            allow_for(jittered, sought);
        }
    };
    allow(spec.type);
    std::ranges::for_each(spec.extremes, allow);
}

bool lies_on(const Screen& screen, const Item& item) {
    const PointDeg reach = item.look.shape == Shape::area ? PointDeg{} : half_extent(item.look);
    return std::ranges::all_of(
        std::array<PointDeg, 4>{{{reach.x, 0}, {-reach.x, 0}, {0, reach.y}, {0, -reach.y}}},
        [&](PointDeg offset) { return screen.contains(item.position + offset); });
}

}  // namespace

Keys item_keys() {
    static constexpr std::array keys = std::to_array<std::string_view>(
        {"shape",           "picture",       "object",        "size_deg",
         "color",           "brightness",    "role",          "pertinence",
         "orientation_deg", "stroke_deg",    "thickness_deg", "cycles_per_deg",
         "phase_deg",       "cut_out",       "visible",       "onset_ms",
         "offset_ms",       "preview_color", "jitter_deg",    "orientation_jitter_deg",
         "size_jitter",     "label",         "sides",         "text",
         "height_deg"});
    return keys;
}

Keys paradigm_keys() {
    static constexpr std::array keys = std::to_array<std::string_view>({"eccentricity_deg",
                                                                        "angle_deg",
                                                                        "separation_polar_deg",
                                                                        "separation_deg",
                                                                        "separation_radial_deg",
                                                                        "anchor",
                                                                        "item",
                                                                        "first",
                                                                        "second",
                                                                        "size_ratio",
                                                                        "brightness_ratio",
                                                                        "show",
                                                                        "far_eccentricity_deg",
                                                                        "far_angle_deg",
                                                                        "near",
                                                                        "far",
                                                                        "layout",
                                                                        "set_size",
                                                                        "target",
                                                                        "target_present",
                                                                        "distractors",
                                                                        "similarity",
                                                                        "positions",
                                                                        "target_position",
                                                                        "rows",
                                                                        "columns",
                                                                        "spacing_deg",
                                                                        "min_eccentricity_deg",
                                                                        "width_deg",
                                                                        "height_deg",
                                                                        "min_gap_deg",
                                                                        "cells"});
    return keys;
}

bool has_limbs(Shape shape) {
    return shape == Shape::bar || shape == Shape::ring ||
           (shape >= Shape::plus && shape <= Shape::digit_5);
}

void read_form(const Section& section, Appearance& look) {
    const bool is_area = look.shape == Shape::area;
    look.stroke_deg = section.number("stroke_deg", {0, look.size_deg}, 0);
    look.thickness_deg = section.number("thickness_deg", {0, is_area ? 180 : look.size_deg}, 0);
    if (look.shape == Shape::polygon) {
        look.sides = static_cast<int>(section.integer("sides", {3, max_sides}));
    } else if (look.shape == Shape::text) {
        look.text = section.text("text");
        section.blame("text", [&] { require_drawable(look); });
    } else if (is_area || look.shape == Shape::triangle) {
        look.height_deg = read_height(section);
    }
    if (section.scope().use == nullptr) {
        return;
    }
    section.pass_over({"sides"}, "only the shape \"polygon\" has sides");
    section.pass_over({"text"}, "only the shape \"text\" shows a text");
    section.pass_over(
        {"height_deg"},
        "only a triangle, an area or a picture has a height; thickness_deg gives that of a bar");
    if (is_area && look.height_deg > 0) {
        section.discount({"thickness_deg"}, "height_deg gives the area's height");
    } else if (!has_limbs(look.shape) && !is_area) {
        section.discount({"thickness_deg"},
                         "only a bar, a ring, a cross, a T, an L, a 2 or a 5 has a thickness; "
                         "stroke_deg gives an outline");
    }
    if (look.shape >= Shape::text) {
        section.discount({"stroke_deg"}, is_area ? not_drawn
                                         : look.shape == Shape::text
                                             ? "a text is always filled"
                                             : "a gaussian or a gabor has no edge to outline");
    }
}

Keys position_keys() {
    static constexpr std::array keys =
        std::to_array<std::string_view>({"x_deg", "y_deg", "eccentricity_deg", "angle_deg"});
    return keys;
}

PointDeg read_position(const Section& section) {
    if (!section.has("eccentricity_deg") && !section.has("angle_deg")) {
        return {section.number("x_deg", any_position, 0), section.number("y_deg", any_position, 0)};
    }
    for (const char* key : {"x_deg", "y_deg"}) {
        if (section.has(key)) {
            section.fail(
                key,
                "place an item by x_deg, y_deg or by eccentricity_deg, angle_deg, not by both");
        }
    }
    const double eccentricity_deg = section.number("eccentricity_deg", any_distance);
    return polar(eccentricity_deg, section.number("angle_deg", any_angle, 0));
}

std::string read_picture(const Section& section, std::string_view key) {
    const std::filesystem::path file = section.path(key);
    section.blame(key, [&] { picture_size(file); });
    return file;
}

SceneBuilder::SceneBuilder(const Screen& screen, const ObjectSection& objects,
                           const LabelCheck& labels)
    : objects_(objects), labels_(labels), scene_{screen} {}

ItemSpec SceneBuilder::read_item(const Section& section, Role standard_role) {
    Scope& scope = section.scope();
    const bool drawn_before = std::exchange(scope.drawn, false);
    const std::optional<RandomStream> stream_before =
        scope.random != nullptr ? std::optional(*scope.random) : std::nullopt;
    ItemSpec spec;
    // Without a folder of objects, an item's shape stands in for its object.
    const bool is_object = section.has("object") && (objects_.size() > 0 || !section.has("shape"));
    spec.type = spec.item.look = read_appearance(section, is_object);
    const auto read_pinned = [&](double at) {
        return pinned_appearance(section, is_object, *stream_before, at).value_or(spec.item.look);
    };
    const bool varies = scope.drawn;
    if (varies) {
        spec.type = read_pinned(0);
    }
    if (spec.type.shape == Shape::picture && spec.type.picture.empty()) {
        choose_object(section, spec);
    }
    const auto complete = [&](Appearance& look) {
        look.picture = spec.type.picture;
        if (look.shape == Shape::picture && look.height_deg > 0 && !section.has("size_deg")) {
            const PictureSize picture = picture_size(look.picture);
            look.size_deg = look.height_deg * picture.width_px / picture.height_px;
        }
    };
    complete(spec.type);
    complete(spec.item.look);
    if (standard_role == Role::distractor && holds(named_targets_, spec.type)) {
        standard_role = Role::target;
    }
    spec.item.role = static_cast<Role>(
        section.choice("role", role_names(), static_cast<std::size_t>(standard_role)));
    if (varies && spec.item.role == Role::target) {
        spec.extremes = {read_pinned(-1), read_pinned(1)};
        std::ranges::for_each(spec.extremes, complete);
    }
    spec.item.label = section.has("label") ? section.text("label") : "";
    section.blame("label", [&] { labels_.check(spec.item); });
    if (spec.item.role == Role::background && section.has("label")) {
        section.discount({"label"},
                         "a background item is not scored; give it role = \"distractor\"");
    }
    read_timing(section, spec.item);
    spec.visible = section.flag("visible", true);
    const bool named = holds(named_targets_, spec.type);
    spec.pertinence = section.number("pertinence", {0, 1}, named ? 0 : 1);  // the task's own holds
    spec.jitter_deg = section.number("jitter_deg", any_distance, 0);
    spec.orientation_jitter_deg = section.number("orientation_jitter_deg", {0, 180}, 0);
    spec.size_jitter = section.number("size_jitter", {0, 0.9}, 0);
    if (scope.use != nullptr) {
        // Only finish() knows whether it counts.
        spec.pertinence_key = section.written("pertinence");
        section.discount({"pertinence"},
                         "only a target that the subject is shown beforehand has one, and of "
                         "targets that look alike the highest holds");
    }
    if (is_circular(spec.type.shape)) {
        section.discount({"orientation_jitter_deg"}, no_turning);
    } else if (spec.type.shape == Shape::area) {
        section.discount({"preview_color"}, not_drawn);
    }
    spec.drawn = scope.drawn;
    scope.drawn = scope.drawn || drawn_before;
    return spec;
}

void SceneBuilder::leave_out(const Section& section, Role standard_role) {
    if (section.scope().use != nullptr) {
        try {
            if (read_item(section, standard_role).item.role == Role::target) {
                section.value("pertinence");
            }
        } catch (const InputError&) {
            section.keep(item_keys());  // its values need not make sense here
        }
    }
}

void SceneBuilder::choose_object(const Section& section, ItemSpec& spec) {
    const std::string name = section.text("object");
    const std::size_t index = section.blame("object", [&] {
        if (name != "random") {
            return objects_.index_of(name);
        }
        if (objects_used_.size() >= objects_.size()) {
            throw InputError(
                "the display needs more different objects than the {} of [objects] folder",
                objects_.size());
        }
        std::size_t drawn = section.scope().draw().below(objects_.size() - objects_used_.size());
        for (const std::size_t used : objects_used_) {
            drawn += used <= drawn ? 1 : 0;
        }
        return drawn;
    });
    objects_used_.insert(index);
    spec.type.picture = spec.item.look.picture = objects_.picture(index);
}

std::size_t SceneBuilder::declare(const ItemSpec& spec) {
    if (spec.type.shape == Shape::area) {
        return SIZE_MAX;
    }
    if (spec.item.role == Role::target) {
        if (spec.pertinence_key != nullptr) {
            weighted_.push_back(spec);
        }
        auto known = std::ranges::find(scene_.sought, spec.type, &SoughtObject::look);
        if (known == scene_.sought.end()) {
            known = scene_.sought.insert(known, {spec.type, spec.pertinence});
        }
        known->pertinence = std::max(known->pertinence, spec.pertinence);
        allow_for_variation(spec, *known);
    }
    return add_once(types_, spec.type);
}

void SceneBuilder::name_target(const ItemSpec& spec) {
    named_targets_.push_back(spec.type);
    declare(spec);
}

void SceneBuilder::place(const ItemSpec& spec, PointDeg position, const Section& origin) {
    if (++placed_ > max_items) {
        origin.fail("", fmt::format("more than the limit of {} items", max_items));
    }
    const std::size_t type = declare(spec);
    if (!spec.visible) {
        return;
    }
    const auto jitter = [&](double reach) {
        return reach == 0
                   ? 0
                   : origin.blame("", [&] { return origin.scope().draw().uniform(-reach, reach); });
    };
    Item item = spec.item;
    item.number = placed_;
    item.position = position + PointDeg{jitter(spec.jitter_deg), jitter(spec.jitter_deg)};
    item.look.orientation_deg += jitter(spec.orientation_jitter_deg);
    item.look = scaled(std::move(item.look), 1 + jitter(spec.size_jitter));
    if (!lies_on(scene_.screen, item)) {
        const PointDeg edge = scene_.screen.half_extent();
        origin.fail(
            "",
            fmt::format(
                "item {}, {:.3g} deg wide at x = {:.2f}, y = {:.2f} deg, lies partly or wholly off "
                "the screen, which reaches {:.2f} deg to each side and {:.2f} deg up and down",
                item.number, 2 * half_box(item.look).x, item.position.x, item.position.y, edge.x,
                edge.y));
    }
    scene_.items.push_back(std::move(item));
    type_of_item_.push_back(type);
}

Display SceneBuilder::finish(const Scope& scope) {
    for (const ItemSpec& spec : weighted_) {
        if (std::ranges::any_of(scene_.sought, [&](const SoughtObject& sought) {
                return sought.look == spec.type && sought.pertinence == spec.pertinence;
            })) {
            scope.use->read(*spec.pertinence_key);
        }
    }
    return {std::make_shared<const Scene>(std::move(scene_)), std::move(types_), scope.drawn,
            std::move(type_of_item_)};
}

}  // namespace looknext

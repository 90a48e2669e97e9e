#include "stimuli/scene_json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <type_traits>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

struct Range {
    double min;
    double max;
};
constexpr Range any_time{-infinity, infinity};
constexpr Range any_radius{0, infinity};
constexpr Range finite{-1e9, 1e9};
constexpr Range not_negative{0, 1e9};
constexpr Range positive{1e-9, 1e9};

// The keys of each part, listed once for the writer and the reader. A value that equals its
// default, the last argument, is left out.
template <class Archive, class Look>
void look_keys(Archive& archive, Look& look) {
    static const Appearance plain;
    archive.word("shape", look.shape, shape_names(), plain.shape);
    archive.number("size_deg", look.size_deg, not_negative, plain.size_deg);
    archive.color("color", look.color, plain.color);
    archive.number("orientation_deg", look.orientation_deg, finite, plain.orientation_deg);
    archive.number("stroke_deg", look.stroke_deg, not_negative, plain.stroke_deg);
    archive.number("thickness_deg", look.thickness_deg, not_negative, plain.thickness_deg);
    archive.number("height_deg", look.height_deg, not_negative, plain.height_deg);
    archive.number("sides", look.sides, not_negative, plain.sides);
    archive.text("text", look.text);
    archive.number("cycles_per_deg", look.cycles_per_deg, not_negative, plain.cycles_per_deg);
    archive.number("phase_deg", look.phase_deg, finite, plain.phase_deg);
    archive.text("picture", look.picture);
    archive.flag("cut_out", look.cut_out);
    if constexpr (!std::is_const_v<Look>) {
        require_drawable(look);
    }
}

template <class Archive, class Part>
void time_keys(Archive& archive, Part& part) {
    archive.number("onset_ms", part.onset_ms, any_time, 0);
    archive.number("offset_ms", part.offset_ms, any_time, infinity);
}

template <class Archive, class Part>
void item_keys(Archive& archive, Part& item) {
    archive.number("number", item.number, not_negative, 0);
    archive.word("role", item.role, role_names(), Role::distractor);
    archive.number("x_deg", item.position.x, finite, 0);
    archive.number("y_deg", item.position.y, finite, 0);
    look_keys(archive, item.look);
    time_keys(archive, item);
    archive.color("preview_color", item.preview_color, std::optional<Color>{});
    archive.text("label", item.label);
    archive.number("removed_ms", item.removed_ms, any_time, infinity);
}

template <class Archive, class Whole>
void scene_keys(Archive& archive, Whole& scene) {
    const auto item = [](auto& inner, auto& part) { item_keys(inner, part); };
    archive.screen("screen", scene.screen);
    archive.object("backdrop", scene.backdrop, [](auto& inner, auto& backdrop) {
        inner.text("picture", backdrop.picture);
        inner.number("width_px", backdrop.width_px, not_negative, 0);
        inner.number("stretch", backdrop.stretch, positive, 1);
        time_keys(inner, backdrop);
    });
    archive.list("items", scene.items, item);
    archive.object("fixation_point", scene.fixation_point, item);
    archive.list("sought", scene.sought, [](auto& inner, auto& sought) {
        look_keys(inner, sought.look);
        inner.number("pertinence", sought.pertinence, finite, 1);
        inner.list("extremes", sought.extremes,
                   [](auto& innermost, auto& look) { look_keys(innermost, look); });
    });
    archive.number("window_radius_deg", scene.mask.window_radius_deg, any_radius, infinity);
    archive.number("scotoma_radius_deg", scene.mask.scotoma_radius_deg, any_radius, 0);
    archive.word("rule", scene.instruction.rule, rule_names(), Rule::find);
    archive.word("odd_in", scene.instruction.odd_in, odd_in_names(), OddIn::any);
    archive.word("go", scene.instruction.go, go_signal_names(), GoSignal::display);
    archive.flag("always_present", scene.instruction.always_present);
    archive.flag("remove_found", scene.remove_found);
}

// Appends text directly, because a run writes one scene for each trial and a document tree would
// cost more than the trial.
class Writer {
public:
    explicit Writer(std::string& out) : out_(out) {}

    void number(std::string_view name, double value, Range /*range*/, double plain) {
        if (value == plain) {
            return;
        }
        if (std::isinf(value)) {
            quoted(name, value > 0 ? "inf" : "-inf");
            return;
        }
        key(name);
        std::array<char, 32> digits{};
        // Adding zero turns -0 into 0.
        out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value + 0.0).ptr);
    }
    template <class Enum>
    void word(std::string_view name, Enum value, const std::vector<std::string>& words,
              Enum plain) {
        if (value != plain) {
            quoted(name, words[static_cast<std::size_t>(value)]);
        }
    }
    void color(std::string_view name, std::optional<Color> value, std::optional<Color> plain) {
        if (value && value != plain) {
            quoted(name, format_color(*value));
        }
    }
    void text(std::string_view name, const std::string& value) {
        if (!value.empty()) {
            key(name);
            out_ += json_text(Json(value));
        }
    }
    void flag(std::string_view name, bool value) {
        if (value) {
            key(name);
            out_ += "true";
        }
    }
    void screen(std::string_view name, const Screen& value) {
        key(name);
        out_ += '{';
        number("width_px", value.width_px(), positive, 0);
        number("height_px", value.height_px(), positive, 0);
        if (const auto& physical = value.physical()) {
            number("width_cm", physical->width_cm, positive, 0);
            number("distance_cm", physical->distance_cm, positive, 0);
        } else {
            number("pixels_per_degree", value.pixels_per_degree(), positive, 0);
        }
        color("background", value.background(), Color{});
        out_ += '}';
    }
    template <class Part, class Keys>
    void object(std::string_view name, const std::optional<Part>& part, Keys keys) {
        if (part) {
            key(name);
            out_ += '{';
            keys(*this, *part);
            out_ += '}';
        }
    }
    template <class Part, class Keys>
    void list(std::string_view name, const std::vector<Part>& parts, Keys keys) {
        if (parts.empty()) {
            return;
        }
        key(name);
        out_ += '[';
        for (const Part& part : parts) {
            out_ += '{';
            keys(*this, part);
            out_ += "},";
        }
        out_.back() = ']';
    }

private:
    void key(std::string_view name) {
        out_.append(out_.back() == '{' ? "\"" : ",\"").append(name).append("\":");
    }
    void quoted(std::string_view name, std::string_view value) {
        key(name);
        out_.append("\"").append(value).append("\"");
    }

    std::string& out_;
};

class Reader {
public:
    explicit Reader(const Json& object) : object_(object) {
        if (!object.is_object()) {
            throw InputError("scene: found {} where an object belongs", object.type_name());
        }
    }

    template <class Number>
    void number(std::string_view name, Number& value, Range range, double plain) const {
        value = static_cast<Number>(number_or(name, range, plain));
    }
    template <class Enum>
    void word(std::string_view name, Enum& value, const std::vector<std::string>& words,
              Enum /*plain*/) const {
        if (const auto* given = string(name)) {
            const auto found = std::ranges::find(words, *given);
            if (found == words.end()) {
                throw InputError("scene: {} = \"{}\": {}", name, *given, suggestion(*given, words));
            }
            value = static_cast<Enum>(found - words.begin());
        }
    }
    template <class Target>
    void color(std::string_view name, Target& value, Target /*plain*/) const {
        if (const auto* given = string(name)) {
            const auto parsed = parse_color(*given);
            if (!parsed) {
                throw InputError("scene: {} = \"{}\": must be {}", name, *given, color_syntax);
            }
            value = *parsed;
        }
    }
    void text(std::string_view name, std::string& value) const {
        if (const auto* given = string(name)) {
            value = *given;
        }
    }
    void flag(std::string_view name, bool& value) const {
        const Json* given = find(name, Json::value_t::boolean, "true or false");
        value = given != nullptr && given->get<bool>();
    }
    void screen(std::string_view name, Screen& value) const {
        const Json* given = find(name, Json::value_t::object, "an object");
        if (given == nullptr) {
            throw InputError("scene: {} is missing", name);
        }
        const Reader inner(*given);
        const auto width = static_cast<int>(inner.number_or("width_px", {1, max_side_px}, 0));
        const auto height = static_cast<int>(inner.number_or("height_px", {1, max_side_px}, 0));
        if (long{width} * height > max_pixels) {
            throw InputError("scene: a screen of {}x{} has more than {} pixels", width, height,
                             max_pixels);
        }
        Color background;
        inner.color("background", background, {});
        if (given->contains("width_cm")) {
            const Screen::Physical physical{inner.number_or("width_cm", positive, 0),
                                            inner.number_or("distance_cm", positive, 0)};
            value = Screen(width, height, physical, background);
        } else {
            value = Screen(width, height, inner.number_or("pixels_per_degree", positive, 0),
                           background);
        }
    }
    template <class Part, class Keys>
    void object(std::string_view name, std::optional<Part>& part, Keys keys) const {
        if (const Json* given = find(name, Json::value_t::object, "an object")) {
            const Reader inner(*given);
            keys(inner, part.emplace());
        }
    }
    template <class Part, class Keys>
    void list(std::string_view name, std::vector<Part>& parts, Keys keys) const {
        if (const Json* given = find(name, Json::value_t::array, "a list")) {
            for (const Json& element : *given) {
                const Reader inner(element);
                keys(inner, parts.emplace_back());
            }
        }
    }

private:
    const Json* find(std::string_view name, Json::value_t type, std::string_view kind) const {
        const auto found = object_.find(name);
        if (found == object_.end()) {
            return nullptr;
        }
        if (found->type() != type) {
            throw InputError("scene: {} must be {}", name, kind);
        }
        return &*found;
    }
    const std::string* string(std::string_view name) const {
        const Json* given = find(name, Json::value_t::string, "text");
        return given != nullptr ? given->get_ptr<const std::string*>() : nullptr;
    }
    double number_or(std::string_view name, Range range, double value) const {
        if (const auto found = object_.find(name); found != object_.end()) {
            value = found->is_number() ? found->get<double>()
                    : *found == "inf"  ? infinity
                    : *found == "-inf" ? -infinity
                                       : std::nan("");
        }
        if (!(value >= range.min && value <= range.max)) {
            throw InputError("scene: {} = {}: must be a number from {} to {}", name, value,
                             range.min, range.max);
        }
        return value;
    }

    const Json& object_;
};

}  // namespace

std::string scene_to_json(const Scene& scene) {
    std::string out = "{";
    out.reserve(256 + 160 * scene.items.size());
    Writer writer(out);
    scene_keys(writer, scene);
    out += '}';
    return out;
}

std::string scene_id_of(std::string_view json) {
    // The letter keeps spreadsheets from reading the id as a number.
    return "s" + sha256(json).substr(0, 16);
}

Scene scene_from_json(std::string_view json) {
    return scene_from_document(parse_json(json));
}

Scene scene_from_document(const Json& document) {
    Scene scene;
    const Reader reader(document);
    scene_keys(reader, scene);
    return scene;
}

}  // namespace looknext

#include "io/import/item_table.hpp"

#include <algorithm>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "io/import/trial_log.hpp"
#include "io/readers/fields.hpp"
#include "stimuli/labels.hpp"
#include "stimuli/paradigms/layouts.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

template <class Enum>
Enum named(const RowReader& reader, Field field, const std::vector<std::string>& names,
           Enum standard) {
    if (!field || reader.raw(*field.column).empty()) {
        return standard;
    }
    const std::string word = lower_case(reader.raw(*field.column));
    const auto found =
        std::ranges::find(names, word, [](const std::string& name) { return lower_case(name); });
    if (found == names.end()) {
        throw reader.error(*field.column, suggestion(word, names));
    }
    return static_cast<Enum>(found - names.begin());
}

double number_or(const RowReader& reader, Field field, double standard) {
    const double value = field.read(reader);
    return std::isnan(value) ? standard : value;
}

/// STEM_deg, or else STEM_px in the unit of --units.
struct Length : Field {
    Length(Fields& fields, const std::string& stem, const Screen& screen, const Axes& axes)
        : Field(fields.plain(stem + "_deg")) {
        if (const Field pixels = fields.plain(stem + "_px"); !column) {
            const PointPx unit = GazeFrame(screen, axes).size_px(1, 1);
            column = pixels.column;
            scale = (stem == "height" ? unit.y : unit.x) / screen.pixels_per_degree();
        }
    }
};

struct ItemFields {
    PointField position;
    Length size, height, thickness, stroke;
    Field number, role, shape, color, orientation, picture;
    Field label, text, sides, onset, offset, removed;

    ItemFields(Fields& fields, const Screen& screen, const Axes& axes)
        : position(fields.point("")),
          size(fields, fields.has("width_px") || fields.has("width_deg") ? "width" : "size", screen,
               axes),
          height(fields, "height", screen, axes),
          thickness(fields, "thickness", screen, axes),
          stroke(fields, "stroke", screen, axes),
          number(fields.plain("item")),
          role(fields.plain("role")),
          shape(fields.plain("shape")),
          color(fields.plain("color", {"colour"})),
          orientation(fields.plain("orientation_deg")),
          picture(fields.plain("picture")),
          label(fields.plain("label")),
          text(fields.plain("text")),
          sides(fields.plain("sides")),
          onset(fields.time("onset")),
          offset(fields.time("offset")),
          removed(fields.time("removed")) {}

    void read_form(const RowReader& reader, Appearance& look) const {
        const auto bounded = [&](Field field, double max) {
            const double value = number_or(reader, field, 0);
            if (!(value >= 0 && value <= max)) {
                throw reader.error(*field.column, fmt::format("allowed: 0 to {}", max));
            }
            return value;
        };
        look.thickness_deg = bounded(thickness, 180);
        look.stroke_deg = bounded(stroke, 180);
        if (look.shape == Shape::area || look.shape == Shape::picture ||
            look.shape == Shape::triangle) {
            look.height_deg = bounded(height, 180);
        } else if (const double tall = bounded(height, 180);
                   tall > 0 && look.thickness_deg == 0 &&
                   (look.shape == Shape::bar ||
                    (look.shape == Shape::square && std::abs(tall / look.size_deg - 1) > 0.01))) {
            look.shape = Shape::bar;
            look.thickness_deg = tall;
        } else if (look.shape == Shape::polygon) {
            const double count = bounded(sides, max_sides);
            look.sides = count == std::floor(count) ? static_cast<int>(count) : 0;
        } else if (look.shape == Shape::text) {
            look.text = text ? unguarded(reader.raw(*text.column)) : "";
        }
        try {
            require_drawable(look);
        } catch (const InputError& error) {
            throw InputError("{}:{}: {}", reader.file_name(), reader.line(), error.what());
        }
    }

    void read_times(const RowReader& reader, Item& item) const {
        item.onset_ms = number_or(reader, onset, 0);
        item.offset_ms = number_or(reader, offset, infinity);
        item.removed_ms = number_or(reader, removed, infinity);
        if (shown_until_ms(item) < item.onset_ms) {
            const Field end = item.offset_ms < item.onset_ms ? offset : removed;
            throw reader.error(
                end ? *end.column : *onset.column,
                fmt::format("allowed: a time after the onset at {} ms", item.onset_ms));
        }
    }

    Item read(const RowReader& reader) const {
        Item item{.position = position.read(reader)};
        if (size) {
            item.look.size_deg = size.read(reader);
        }
        if (!(length_deg(item.position) < 180 && item.look.size_deg > 0 &&
              item.look.size_deg < 180)) {
            throw InputError("{}:{}: an item needs a position and a size, each within 180 degrees",
                             reader.file_name(), reader.line());
        }
        if (number) {
            item.number = parse_ordinal(reader.text(*number.column)).value_or(0);
            if (item.number == 0) {
                throw reader.error(*number.column, "items are numbered from 1");
            }
        }
        item.role = named(reader, role, role_names(), Role::distractor);
        item.look.shape = named(reader, shape, shape_names(), Shape::area);
        if (const std::string file = picture.text(reader); !file.empty()) {
            const auto folder = std::filesystem::absolute(reader.file_name()).parent_path();
            item.look.shape = Shape::picture;
            item.look.picture = (folder / file).lexically_normal();
            if (!std::filesystem::is_regular_file(item.look.picture)) {
                throw reader.error(*picture.column, "no such file, from the table's folder");
            }
        } else if (item.look.shape == Shape::picture) {
            throw reader.error(*shape.column, "this needs a file in the column 'picture'");
        }
        if (const std::string word = color.text(reader); !word.empty()) {
            const auto parsed = parse_color(word);
            if (!parsed) {
                throw reader.error(*color.column, fmt::format("{} is needed", color_syntax));
            }
            item.look.color = *parsed;
        }
        if (const double angle_deg = orientation.read(reader); !std::isnan(angle_deg)) {
            item.look.orientation_deg = wrap_deg(angle_deg);
        }
        item.label = unguarded(label.text(reader));

        read_form(reader, item.look);
        read_times(reader, item);
        return item;
    }
};

}  // namespace

ItemTable::ItemTable(ImportContext& context, const Screen& screen)
    : context_(context), file_(context.options.item_table.string()), screen_(screen) {
    RowReader reader(file_, context.options.encoding);
    context.other_inputs.insert(file_);
    Fields fields(reader, context, Fields::Content::items);
    ItemFields item(fields, screen, context.options.axes);
    if (!item.position.x || !item.position.y) {
        throw InputError("{}: a table of items needs x_deg and y_deg, or x_px and y_px; it has {}",
                         file_, join(reader.columns(), ", "));
    }
    if (!item.size) {
        context.note(
            fmt::format("{} has no size_deg or size_px, so every item is taken to be {} deg wide",
                        file_, Appearance{}.size_deg));
    }
    if (const std::string_view column = context.column_for("label");
        column != "label" && reader.find(column)) {
        item.label = fields.plain(column);
        context.mapped_columns.emplace(column);
    }
    const Field rule = fields.plain("task_rule");
    const Field go = fields.plain("task_go");
    const Field go_time = fields.time("go");
    const LabelCheck labels;
    const std::vector<std::size_t> keys = fields.unclaimed();
    for (const std::size_t column : keys) {
        key_columns_.push_back(reader.columns()[column]);
    }
    keys_.resize(keys.size());
    while (reader.next()) {
        Row row{item.read(reader)};
        try {
            labels.check(row.item);
        } catch (const InputError& error) {
            throw reader.error(*item.label.column, error.what());
        }
        if (!rule.text(reader).empty()) {
            row.rule = named(reader, rule, rule_names(), Rule::find);
        }
        row.go = named(reader, go, go_signal_names(), GoSignal::display);
        row.go_ms = number_or(reader, go_time, infinity);
        if (row.go == GoSignal::target_onset && row.item.role == Role::target && !item.onset &&
            go_time) {
            row.item.onset_ms = row.go_ms;
        }
        if (row.go == GoSignal::fixation_offset && !go_time) {
            throw reader.error(*go.column, "this needs the time of the offset, in a column go_ms");
        }
        for (const std::size_t column : keys) {
            keys_[row.keys.size()].add(reader.text(column));
            row.keys.push_back(reader.text(column));
        }
        rows_.push_back(std::move(row));
    }
    context.read.add("rows of items", rows_.size());
    context.note(reader.notes());
}

void ItemTable::group_by(const std::vector<bool>& used) {
    constexpr std::size_t max_items = 10000;
    used_columns_ = used;
    Names unused;
    for (std::size_t column = 0; column < used.size(); ++column) {
        if (!used[column]) {
            unused.push_back(key_columns_[column]);
        }
    }
    context_.pass_over_columns(unused);
    scenes_.clear();
    for (const Row& row : rows_) {
        std::vector<std::string> key;
        for (std::size_t column = 0; column < used.size(); ++column) {
            key.push_back(used[column] ? row.keys[column] : "");
        }
        std::shared_ptr<Scene>& scene = scenes_[key];
        if (!scene) {
            scene = std::make_shared<Scene>(Scene{.screen = screen_});
        }
        Item item = row.item;
        if (item.number == 0) {
            item.number = static_cast<int>(scene->items.size()) + 1;
        }
        if (scene->items.size() == max_items ||
            std::ranges::count(scene->items, item.number, &Item::number) > 0) {
            throw InputError(
                "{}: item {} of one trial comes twice, or is above the limit of {}; the table "
                "needs "
                "columns that tell the trials apart, such as subject and trial",
                file_, item.number, max_items);
        }
        if (item.role == Role::target && item.removed_ms != infinity) {
            // Whoever goes on after the first target is looking for all of them.
            scene->instruction.rule = scene->remove_found ? Rule::find_all : Rule::find;
            scene->remove_found = true;
        }
        scene->instruction.rule = row.rule.value_or(scene->instruction.rule);
        scene->instruction.go = row.go;
        if (row.go == GoSignal::fixation_offset) {
            scene->fixation_point = standard_fixation_point(row.go_ms);
        }
        scene->items.push_back(item);
        const bool is_shown_first = row.rule != Rule::odd_one && row.rule != Rule::free;
        if (is_shown_first && item.role == Role::target && item.look.shape != Shape::area &&
            std::ranges::count(scene->sought, item.look, &SoughtObject::look) == 0) {
            scene->sought.push_back({item.look});
        }
    }
}

std::shared_ptr<const Scene> ItemTable::scene_of(const RecordedTrial& trial) {
    std::vector<bool> used;
    std::vector<std::string> key;
    for (const std::string& column : key_columns_) {
        const auto value = value_of(trial, column);
        used.push_back(value.has_value());
        key.push_back(value ? keys_[key.size()].find(*value, file_).value_or(*value) : "");
    }
    if (!used.empty() && !holds(used, true)) {
        throw InputError(
            "{}: none of the columns {} is subject, trial or a variable of the trial at {}", file_,
            join(key_columns_, ", "), trial.origin);
    }
    if (used != used_columns_ || scenes_.empty()) {
        group_by(used);
    }
    const auto found = scenes_.find(key);
    return found == scenes_.end() ? nullptr : found->second;
}

}  // namespace looknext

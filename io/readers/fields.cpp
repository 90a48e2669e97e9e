#include "io/readers/fields.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "io/tables/margins.hpp"

namespace looknext {

PointDeg PointField::read_sample(const RowReader& row) const {
    if (!is_in_degrees) {
        return frame->sample(x.read(row), y.read(row));
    }
    const PointDeg gaze = read(row);
    return is_known(gaze) ? gaze : PointDeg{missing, missing};
}

PointDeg PointField::read(const RowReader& row) const {
    if (!is_in_degrees) {
        return frame->gaze(x.read(row), y.read(row));
    }
    const PointDeg point{x.read(row), y.read(row)};
    if (std::abs(point.x) > 180 || std::abs(point.y) > 180) {
        throw row.error(*(std::abs(point.x) > 180 ? x : y).column,
                        "more than 180 degrees; map a column of pixels to a name that ends in _px");
    }
    if (frame) {
        frame->gaze(point.x, point.y);  // which sees whether it is on the screen
    }
    return point;
}

Fields::Fields(const RowReader& table, ImportContext& context, Content content)
    : table_(table),
      context_(context),
      content_(content),
      maker_(maker_of(table, context.options.detect_events)),
      claimed_(table.columns().size()) {}

std::string_view Fields::column_for(std::string_view name) const {
    return content_ == Content::gaze ? context_.column_for(name) : name;
}

std::optional<std::size_t> Fields::find(std::string_view name, Aliases aliases) const {
    if (is_mapped(name)) {
        return table_.require(column_for(name), fmt::format("--map {}", name));
    }
    // A column that is mapped to another name no longer has its own.
    const auto unmapped = [&](std::string_view column) {
        const auto is_source = [&](const ColumnMapping& m) { return same_name(m.column, column); };
        return content_ == Content::gaze &&
                       std::ranges::any_of(context_.options.mappings, is_source)
                   ? std::nullopt
                   : table_.find(column);
    };
    std::optional<std::size_t> column = unmapped(name);
    for (const std::string_view alias : aliases) {
        column = column ? column : unmapped(alias);
    }
    if (const auto theirs = maker_.column_for(name, table_); theirs && !column) {
        column = unmapped(table_.columns()[*theirs]);
    }
    return column;
}

bool Fields::has(std::string_view name, Aliases aliases) const {
    return find(name, aliases).has_value();
}

Field Fields::plain(std::string_view name, Aliases aliases) {
    const auto column = find(name, aliases);
    if (column) {
        claimed_[*column] = true;
        const std::string& unit = table_.unit(*column);
        const std::string ours = unit_named(name.substr(name.rfind('_') + 1));
        if (!unit.empty() && !ours.empty() && unit != ours && !context_.options.axes.unit) {
            throw InputError(
                "{}: the column '{}' is in {}, but is taken for {}; pass --map {}_{}={}",
                table_.file_name(), table_.columns()[*column], unit, name,
                name.substr(0, name.rfind('_')), unit, table_.columns()[*column]);
        }
    }
    if (is_mapped(name)) {
        context_.mapped_columns.emplace(column_for(name));
    }
    return {column};
}

Field Fields::time(std::string_view stem, Aliases aliases) {
    Field chosen;
    for (const auto& [unit, ms_per_unit] :
         {std::pair{"ms", 1.0}, {"s", 1e3}, {"us", 1e-3}, {"ns", 1e-6}}) {
        const std::string name = fmt::format("{}_{}", stem, unit);
        if (const Field field = plain(name, ms_per_unit == 1 ? aliases : Aliases{});
            field && (!chosen || is_mapped(name))) {
            chosen = {field.column, ms_per_unit};
        }
    }
    return chosen;
}

bool Fields::has_point(std::string_view prefix) const {
    return std::ranges::any_of(std::array{"x_deg", "y_deg", "x_px", "y_px", "x", "y"},
                               [&](std::string_view end) {
                                   return (end.size() > 1 || context_.options.axes.is_given()) &&
                                          has(fmt::format("{}{}", prefix, end));
                               });
}

PointField Fields::point(std::string_view prefix, std::string_view alias) {
    const auto name = [&](std::string_view end) { return fmt::format("{}{}", prefix, end); };
    Axes axes = context_.options.axes;
    const PointField degrees{plain(name("x_deg")), plain(name("y_deg"))};
    PointField point{plain(name("x_px"), {fmt::format("{}_X", alias)}),
                     plain(name("y_px"), {fmt::format("{}_Y", alias)})};
    if (!point && !degrees && axes.is_given()) {
        point = {plain(name("x")), plain(name("y"))};
    }
    const bool is_other_unit = axes.unit && axes.unit != Axes::Unit::deg;
    if (!point ||
        (degrees && !is_other_unit && !is_mapped(name("x_px")) && !is_mapped(name("y_px")))) {
        // Options that are about pixels leave a table of items in degrees as it is.
        if (!degrees || (content_ == Content::items && axes.unit != Axes::Unit::deg)) {
            return degrees;
        }
        if (is_other_unit) {
            throw InputError(
                "{}: {} holds degrees, but --units names another unit; pass --map {}={}",
                table_.file_name(), name("x_deg"), name("x_px"), name("x_deg"));
        }
        point = degrees;
        axes.unit = Axes::Unit::deg;
    }
    point.is_in_degrees = axes.unit == Axes::Unit::deg &&
                          axes.origin.value_or(Axes::Origin::center) == Axes::Origin::center;
    if (point.is_in_degrees) {
        point.y.scale = axes.y_is_up.value_or(true) ? 1 : -1;
        axes.y_is_up = true;
    }
    std::optional<Screen> screen = context_.screen_if_known();
    if (!screen && !point.is_in_degrees) {
        screen = context_.screen(table_.file_name());
    }
    if (screen) {
        point.frame.emplace(*screen, axes, maker_.axes,
                            content_ == Content::gaze ? &context_.spread : nullptr);
    }
    return point;
}

Names Fields::pass_over(const std::function<bool(std::string_view)>& is_meant) {
    Names names;
    for (std::size_t column = 0; column < claimed_.size(); ++column) {
        const std::string& name = table_.columns()[column];
        const auto is_source = [&](const ColumnMapping& m) { return same_name(m.column, name); };
        if (!claimed_[column] && is_meant(name) &&
            std::ranges::none_of(context_.options.mappings, is_source)) {
            claimed_[column] = true;
            names.push_back(name);
        }
    }
    return names;
}

std::vector<std::size_t> Fields::unclaimed() const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < claimed_.size(); ++column) {
        if (!claimed_[column]) {
            columns.push_back(*table_.find(table_.columns()[column]));
        }
    }
    return columns;
}

}  // namespace looknext

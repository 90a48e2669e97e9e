#pragma once

#include <functional>

#include "io/import/context.hpp"
#include "io/readers/table_makers.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {

/// A quantity that a table may have a column for.
struct Field {
    std::optional<std::size_t> column;
    double scale = 1;  ///< from the column's unit to ours

    explicit operator bool() const { return column.has_value(); }
    double read(const RowReader& row) const {
        return column ? scale * row.number(*column) : missing;
    }
    std::string text(const RowReader& row) const { return column ? row.text(*column) : ""; }
};

struct PointField {
    Field x;
    Field y;
    /// Unset for degrees from the centre on an unknown screen.
    std::optional<GazeFrame> frame;
    bool is_in_degrees = true;

    explicit operator bool() const { return x || y; }
    PointDeg read(const RowReader& row) const;
    PointDeg read_sample(const RowReader& row) const;
};

/// Finds the columns of a table: through --map, by our own name, or by another program's name for
/// the same thing. It remembers them, as the rest are the trial's variables.
class Fields {
public:
    using Aliases = std::initializer_list<std::string_view>;
    /// --map is for tables of gaze.
    enum class Content { gaze, items };

    Fields(const RowReader& table, ImportContext& context, Content content = Content::gaze);

    /// The program that wrote the table, if its columns tell.
    const TableMaker& maker() const { return maker_; }
    bool has(std::string_view name, Aliases aliases = {}) const;
    Field plain(std::string_view name, Aliases aliases = {});
    /// STEM_ms, STEM_s, STEM_us or STEM_ns. The aliases are in ms.
    Field time(std::string_view stem, Aliases aliases = {});
    /// PREFIXx_deg and PREFIXy_deg, or else the same in pixels, or ALIAS_X and ALIAS_Y in pixels.
    /// With --units or --origin, also PREFIXx and PREFIXy.
    PointField point(std::string_view prefix, std::string_view alias = {});
    bool has_point(std::string_view prefix) const;
    /// Claims columns that are neither needed nor variables, and gives their names.
    Names pass_over(const std::function<bool(std::string_view)>& is_meant);

    std::vector<std::size_t> unclaimed() const;

private:
    std::string_view column_for(std::string_view name) const;
    bool is_mapped(std::string_view name) const { return column_for(name).data() != name.data(); }
    std::optional<std::size_t> find(std::string_view name, Aliases aliases) const;

    const RowReader& table_;
    ImportContext& context_;
    Content content_;
    const TableMaker& maker_;
    std::vector<bool> claimed_;
};

}  // namespace looknext

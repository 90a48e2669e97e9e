#pragma once

#include <string_view>
#include <vector>

#include "io/tables/csv_splitter.hpp"
#include "io/tables/numbers.hpp"

namespace looknext {

/// What the user says of a table, where its first rows would mislead.
struct StatedLayout {
    std::optional<char> separator;
    /// From 1.
    std::optional<std::size_t> header_line;
};

/// How a table is written, judged from its first rows.
struct TableLayout {
    CsvDialect dialect;
    /// How many rows that are not empty, such as a title, stand above the header.
    std::size_t title_rows = 0;
    /// Each row begins with a name that has no cell in the header, as R writes them.
    bool has_row_names = false;
    /// Rows begin with 1, 2, 3 and have one empty cell too many, so that is open.
    bool may_have_row_names = false;
    /// For each cell of the header, if the row below it gives units: "ms", "s", "px", "deg", ...
    std::vector<std::string> units;
    NumberStyle numbers{dialect.separator};
    /// For each cell of the header, whether the rows below hold nothing but numbers.
    std::vector<bool> numeric;
    /// It is the conditions file of our export to PsychoPy, whose cells are levels as they stand.
    bool is_export = false;
    /// It is that file or a log made from it, with apostrophes before what looks like a formula.
    bool is_guarded = false;
};

/// `start` is the beginning of the text, or that from a stated header on, in whole lines. Without
/// `has_header`, the first row is data.
TableLayout find_layout(std::string_view start, bool has_header, const StatedLayout& stated = {});

}  // namespace looknext

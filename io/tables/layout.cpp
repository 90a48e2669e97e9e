#include "io/tables/layout.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>
#include <span>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "io/tables/margins.hpp"

namespace looknext {
namespace {

constexpr std::size_t rows_for_dialect = 60;
constexpr std::size_t rows_for_numbers = 2000;
/// The separator of a file with one column: a control character that text does not hold.
constexpr char no_separator = '\x1F';

struct SampleRow {
    std::vector<std::string> cells;
    std::size_t filled = 0;
    bool after_gap = false;
    std::string_view last_line;

    std::size_t numbers() const {
        return std::ranges::count_if(cells, [](const std::string& cell) {
            return NumberStyle(';').plain(cell).has_value();
        });
    }
};
using Sample = std::vector<SampleRow>;

Sample sample_rows(std::string_view text, CsvDialect dialect, std::size_t most) {
    CsvSplitter splitter(dialect);
    Sample rows;
    bool after_gap = false;
    while (!text.empty() && rows.size() < most) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (splitter.add_line(line)) {
            const std::size_t filled =
                splitter.cells().size() - std::ranges::count(splitter.cells(), std::string());
            if (filled > 0) {
                rows.push_back({splitter.cells(), filled, after_gap, line});
            }
            after_gap = filled == 0;
        }
    }
    return rows;
}

/// A row that fills the table's width is still a title if a row of names follows it that is fuller
/// or set apart, with numbers right below that.
bool stands_above_header(const Sample& rows, std::size_t index) {
    if (index + 2 >= rows.size()) {
        return false;
    }
    const SampleRow& next = rows[index + 1];
    return (next.after_gap || next.filled > rows[index].filled) && next.numbers() == 0 &&
           rows[index + 2].numbers() > 0;
}

/// The header is the first row that fills more than half of the table's width.
std::size_t header_index(const Sample& rows) {
    const std::size_t width = std::ranges::max(rows, {}, &SampleRow::filled).filled;
    std::size_t index = 0;
    while (index + 1 < rows.size() &&
           (2 * rows[index].filled <= width || stands_above_header(rows, index) ||
            (rows[index].cells[0].starts_with('#') && rows[index + 1].numbers() == 0))) {
        ++index;
    }
    return index;
}

/// Rows as wide as the header speak for a dialect, and rows that it does not split speak against.
double fit_of(const Sample& rows, bool has_header, bool has_titles) {
    constexpr double unfit = -std::numeric_limits<double>::infinity();
    if (rows.empty()) {
        return unfit;
    }
    const std::size_t first = has_titles ? header_index(rows) : 0;
    const SampleRow& header = rows[first];
    const auto below = rows.begin() + static_cast<std::ptrdiff_t>(first);
    const auto unsplit =
        std::count_if(below, rows.end(), [](const SampleRow& row) { return row.cells.size() < 2; });
    const bool is_data = has_header && first > 0 && header.numbers() == header.filled;
    if (header.cells.size() < 2 || is_data || (first > 0 && 2 * unsplit >= rows.end() - below)) {
        return unfit;
    }
    double fit = 0;
    for (auto row = below; row != rows.end(); ++row) {
        fit += row->cells.size() == header.cells.size() ? 1 : row->cells.size() > 1 ? 0.5 : -3;
    }
    return fit;
}

/// Blanks part the cells of R's write.table, and also the words of a table with one column.
bool is_parted_by_blanks(const Sample& rows) {
    const auto fits = [&](const SampleRow& row) {
        return row.numbers() > 0 && row.cells.size() == rows[1].cells.size();
    };
    return rows.size() > 1 &&
           (rows[0].cells.size() > 2 ||
            (rows[0].cells.size() == 2 && rows[0].last_line.starts_with('"'))) &&
           rows[1].cells.size() - rows[0].cells.size() <= 1 &&
           std::ranges::all_of(rows | std::views::drop(1), fits);
}

CsvDialect find_dialect(std::string_view start, bool has_header, const StatedLayout& stated) {
    using enum CsvDialect::Quotes;
    CsvDialect best{stated.separator.value_or(no_separator)};
    double best_fit = -std::numeric_limits<double>::infinity();
    for (const CsvDialect dialect : {CsvDialect{'\t'}, {';'}, {','}, {',', backslash}}) {
        const double fit = fit_of(sample_rows(start, dialect, rows_for_dialect), has_header,
                                  has_header && !stated.header_line);
        if (fit > best_fit && dialect.separator == stated.separator.value_or(dialect.separator)) {
            best_fit = fit;
            best = dialect;
        }
    }
    if (best.separator == no_separator &&
        is_parted_by_blanks(sample_rows(start, {' '}, rows_for_dialect))) {
        best.separator = ' ';
    }
    // Eye trackers write tab-separated text without quoting, so a lone quote may open a cell.
    const auto swallows_cells = [](const SampleRow& row) {
        return std::ranges::any_of(row.cells, [](const std::string& cell) {
            return cell.find('\t') != std::string::npos && cell.find('\n') != std::string::npos;
        });
    };
    if (best.separator == '\t' &&
        std::ranges::any_of(sample_rows(start, best, rows_for_numbers), swallows_cells)) {
        best.quotes = none;
    }
    return best;
}

/// Rows with one cell more than the header have names, or else a separator too many.
void find_row_names(const SampleRow& header, const Sample& rows, TableLayout& layout) {
    std::set<std::string> names;
    bool counts_rows = true;
    bool fills_last = false;
    // R quotes names and texts, and no numbers.
    bool quotes_as_r = true;
    for (const SampleRow& row : rows) {
        if (row.cells.size() != header.cells.size() + 1 || row.cells[0].empty() ||
            !names.insert(row.cells[0]).second) {
            return;
        }
        counts_rows = counts_rows && row.cells[0] == std::to_string(names.size());
        fills_last = fills_last || !row.cells.back().empty();
        quotes_as_r =
            quotes_as_r && row.last_line.starts_with('"') &&
            (fills_last || (parse_number(row.cells[0]) &&
                            std::ranges::count(row.last_line, '"') < 2 * std::ssize(header.cells)));
    }
    const Names counters{"trial", "fixation", "saccade", "item", "index", "id",
                         "row",   "n",        "no",      "nr",   "number"};
    const bool may_be_decimal_comma =
        layout.dialect.separator == ',' && !(counts_rows && rows.size() > 2);
    layout.has_row_names = !rows.empty() && (quotes_as_r || (fills_last && !may_be_decimal_comma));
    layout.may_have_row_names = !layout.has_row_names && counts_rows && rows.size() > 2 &&
                                !holds(counters, lower_case(header.cells[0]));
}

std::vector<bool> numeric_columns(std::span<const SampleRow> rows, std::size_t width,
                                  const NumberStyle& style) {
    std::vector<bool> numeric(width, true);
    bool is_margin = false;
    for (const SampleRow& row : rows) {
        const std::string& label = first_filled(row.cells);
        is_margin = &row != rows.data() &&
                    (is_totals_label(label) || (is_margin && is_statistic_label(label)));
        if (is_margin) {
            continue;
        }
        for (std::size_t i = 0; i < std::min(row.cells.size(), width); ++i) {
            const std::string& cell = row.cells[i];
            numeric[i] = numeric[i] && (is_missing_number(cell) || style.plain(cell));
        }
    }
    return numeric;
}

/// A row without numbers that names units above columns of numbers.
std::vector<std::string> units_in(const SampleRow& row, const std::vector<bool>& numeric) {
    std::vector<std::string> units;
    std::size_t evidence = 0;
    for (std::size_t i = 0; i < std::min(row.cells.size(), numeric.size()); ++i) {
        units.push_back(unit_named(row.cells[i]));
        // A lone s may be a key that was pressed.
        evidence += !numeric[i] || units[i].empty() ? 0 : row.cells[i].size() == 1 ? 1 : 2;
    }
    const auto is_unit_or_dash = [](const std::string& cell) {
        return !unit_named(cell).empty() || cell.find_first_not_of("-[]()#") == std::string::npos;
    };
    const bool is_all_units = row.filled > 1 && std::ranges::all_of(row.cells, is_unit_or_dash);
    return row.numbers() == 0 && (evidence >= 2 || is_all_units) ? units
                                                                 : std::vector<std::string>{};
}

}  // namespace

TableLayout find_layout(std::string_view start, bool has_header, const StatedLayout& stated) {
    // A log adds columns such as trials.thisN.
    const std::string_view first_line = start.substr(0, start.find('\n'));
    if (first_line.starts_with("source_subject,source_trial,") && !holds(first_line, '.')) {
        return {.dialect = {.trims = false}, .is_export = true, .is_guarded = true};
    }
    TableLayout layout{.dialect = find_dialect(start, has_header, stated)};
    Sample rows = sample_rows(start, layout.dialect, rows_for_numbers);
    if (rows.empty()) {
        return layout;
    }
    if (has_header && !stated.header_line) {
        layout.title_rows = header_index(sample_rows(start, layout.dialect, rows_for_dialect));
    }
    const SampleRow header = rows[layout.title_rows];
    layout.is_guarded =
        holds(header.cells, "source_subject") && holds(header.cells, "source_trial");
    rows.erase(rows.begin(),
               rows.begin() + static_cast<std::ptrdiff_t>(has_header ? layout.title_rows + 1 : 0));
    std::erase_if(rows,
                  [&](const SampleRow& row) { return has_header && row.cells == header.cells; });
    for (const SampleRow& row : rows) {
        for (const std::string& cell : row.cells) {
            layout.numbers.learn(cell);
        }
    }
    if (has_header) {
        find_row_names(header, rows, layout);
    }
    const std::size_t width = header.cells.size() + (layout.has_row_names ? 1 : 0);
    if (has_header && rows.size() > 1 && rows[0].numbers() == 0 && rows[1].numbers() > 0) {
        layout.numeric = numeric_columns(std::span(rows).subspan(1), width, layout.numbers);
        layout.units = units_in(rows[0], layout.numeric);
    }
    if (layout.units.empty()) {
        layout.numeric = numeric_columns(rows, width, layout.numbers);
    }
    return layout;
}

}  // namespace looknext

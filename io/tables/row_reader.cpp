#include "io/tables/row_reader.hpp"

#include <algorithm>
#include <limits>

#include "core/lists.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "io/tables/margins.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t sample_bytes = std::size_t{1} << 18;

TextInput first_sheet(const fs::path& file) {
    if (fs::file_size(file) > RowReader::max_workbook_bytes) {
        throw InputError("{}: a workbook above the limit of {} MB; save it as CSV", file.string(),
                         RowReader::max_workbook_bytes >> 20);
    }
    // A cell's number format would round its value.
    const Names command{"xlsx2csv", fs::absolute(file), "--ignore-formats",
                        "float",    "percentage",       "time"};
    ProcessResult sheet = run_process(command);
    // It takes a format with a unit, such as 0 "ms", for a date's, and prints its quotes.
    if (sheet.output.contains("\"\"") || sheet.output.contains('\\')) {
        sheet = run_process(concat(command, {"date"}));
    }
    if (sheet.status != 0) {
        throw InputError("{}: not a readable XLSX workbook; save it as XLSX or CSV (xlsx2csv: {})",
                         file.string(), split(trim(sheet.errors + sheet.output), '\n').back());
    }
    return TextInput::from_text(file, std::move(sheet.output));
}

TextInput open_table(const fs::path& file, const std::string& encoding, bool& is_workbook) {
    TextInput input(file, encoding);
    const std::string_view start = input.peek(1024);
    is_workbook = start.starts_with("PK\3\4");
    if (is_workbook) {
        return first_sheet(file);
    }
    if (start.find('\0') != std::string_view::npos) {
        throw InputError(
            "{}: not a text file: it may be an old binary .xls workbook, or UTF-16 without a "
            "byte-order mark; save it as XLSX or as CSV in UTF-8",
            input.name());
    }
    return input;
}

std::string_view first_lines(TextInput& input, std::size_t from_line) {
    while (input.line() + 1 < from_line) {
        if (!input.next_line()) {
            throw InputError("{}: --header-row {}: the file has {}", input.name(), from_line,
                             count_of(input.line(), "line"));
        }
    }
    std::string_view start = input.peek(sample_bytes);
    if (start.size() == sample_bytes && std::ranges::count(start, '\n') < 3) {
        start = input.peek(2 * RowReader::max_row_bytes);
    }
    return start.size() < sample_bytes ? start : start.substr(0, start.rfind('\n'));
}

bool is_filled(const std::string& cell) {
    return !cell.empty();
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
    const auto fold = [](char letter) {
        return letter == ' ' ? '_' : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    return std::ranges::equal(a, b, {}, fold, fold);
}

RowReader::RowReader(const fs::path& file, const std::string& encoding,
                     std::vector<std::string> names, const StatedLayout& stated)
    : reopen_([=] { return std::make_unique<RowReader>(file, encoding, names, stated); }),
      input_(open_table(file, encoding, is_workbook_)),
      layout_(
          find_layout(first_lines(input_, stated.header_line.value_or(1)), names.empty(), stated)),
      splitter_(layout_.dialect),
      header_(std::move(names)) {
    if (header_.empty()) {
        read_header();
    }
    if (header_.size() > max_columns) {
        throw InputError("{}:{}: more than the limit of {} columns", file_name(), line_,
                         max_columns);
    }
    layout_.numeric.resize(header_.size());
    layout_.units.resize(header_.size());
    for (std::size_t place = 0; place < header_.size(); ++place) {
        // pandas, and so PsychoPy, writes "Unnamed: 3" for a column that had no name.
        if (header_[place].empty() || header_[place].starts_with("Unnamed: ")) {
            empty_unnamed_places_.push_back(place);
        } else {
            columns_.push_back(header_[place]);
            places_.push_back(place);
            const std::string& unit = layout_.units[place];
            units_.push_back(unit.empty() ? unit_named(name_and_unit(header_[place]).second)
                                          : unit);
        }
    }
}

void RowReader::read_header() {
    for (std::size_t title = 0; title < layout_.title_rows && next_filled_row(); ++title) {
        notes_.push_back(fmt::format("{}:{}: passed over '{}' above the header", file_name(), line_,
                                     excerpt(*std::ranges::find_if(cells(), is_filled))));
    }
    if (!next_filled_row()) {
        throw InputError("{}: the file is empty; a table needs a row of column names", file_name());
    }
    header_ = cells();
    if (std::ranges::all_of(header_, [&](const std::string& name) {
            return name.empty() || layout_.numbers.plain(name);
        })) {
        throw InputError("{}:{}: the table begins with numbers; it needs a row of column names",
                         file_name(), line_);
    }
    if (layout_.may_have_row_names) {
        throw InputError(
            "{}:{}: the rows have one cell more than this header. If they begin with R's row "
            "names, "
            "save the table with row.names = FALSE; else remove the separator at their ends",
            file_name(), line_);
    }
    if (layout_.has_row_names) {
        header_.insert(header_.begin(), "");
        notes_.push_back(
            fmt::format("{}: passed over the first cell of each row, which has no name in the "
                        "header, as R's row names have none",
                        file_name()));
    }
    if (!layout_.units.empty() && next_filled_row()) {
        notes_.push_back(fmt::format("{}:{}: passed over a row of units", file_name(), line_));
    }
}

bool RowReader::next_filled_row() {
    std::size_t bytes = 0;
    while (const auto line = input_.next_line()) {
        if (bytes == 0) {
            line_ = input_.line();
        }
        bytes += line->size() + 1;
        if (bytes > max_row_bytes) {
            throw InputError("{}:{}: a row above the limit of {} MB; is a quote left open?",
                             file_name(), line_, max_row_bytes >> 20);
        }
        if (splitter_.add_line(*line)) {
            if (std::ranges::any_of(cells(), is_filled)) {
                return true;
            }
            bytes = 0;
        }
    }
    if (bytes > 0) {
        throw InputError("{}:{}: a quote opens a cell and is never closed", file_name(), line_);
    }
    return false;
}

bool RowReader::next() {
    do {
        if (!next_filled_row()) {
            return false;
        }
    } while (passes_over_row());

    const std::size_t width = header_.size();
    if (cells().size() > width &&
        std::any_of(cells().begin() + std::ssize(header_), cells().end(), is_filled)) {
        throw InputError(
            "{}:{}: {} cells, but the table has {} columns; a cell that holds the separator{} "
            "needs quotes "
            "(`import` also takes --separator and --header-row)",
            file_name(), line_, cells().size(), width,
            layout_.dialect.separator == ',' ? ", such as a decimal comma," : "");
    }
    const auto swallows_row = [&](const std::string& cell) {
        return cell.find('\n') != std::string::npos && width > 2 &&
               std::ranges::count(cell, layout_.dialect.separator) + 1 >= std::ssize(header_);
    };
    if (input_.line() > line_ && layout_.dialect.separator == '\t' &&
        std::ranges::any_of(cells(), swallows_row)) {
        throw InputError("{}:{}: a quote opens a cell that runs on to line {}; close or remove it",
                         file_name(), line_, input_.line());
    }
    short_rows_ += !places_.empty() && cells().size() <= places_.back() ? 1 : 0;
    cells_->resize(width);
    std::erase_if(empty_unnamed_places_, [&](std::size_t place) {
        if (is_filled(cells()[place]) && !(layout_.has_row_names && place == 0)) {
            notes_.push_back(fmt::format("{}: passed over column {}, which has no name",
                                         file_name(), place + 1));
        }
        return is_filled(cells()[place]);
    });
    return true;
}

std::optional<std::size_t> RowReader::find(std::string_view name) const {
    const bool exact = holds(columns_, name);
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const auto with_unit = [&] {
            return fmt::format("{}_{}", name_and_unit(columns_[column]).first, units_[column]);
        };
        if (exact ? columns_[column] == name
                  : same_name(columns_[column], name) ||
                        (!units_[column].empty() && same_name(with_unit(), name))) {
            if (found) {
                throw InputError("{}: two columns are named '{}'; rename one", file_name(), name);
            }
            found = column;
        }
    }
    return found;
}

std::size_t RowReader::require(std::string_view name, std::string_view needed_for) const {
    if (const auto column = find(name)) {
        return *column;
    }
    throw InputError("{}: no column '{}' for {}; {}", file_name(), name, needed_for,
                     suggestion(name, columns_));
}

void RowReader::refuse_ambiguous(std::size_t column, std::string_view cell) const {
    if (layout_.numbers.is_ambiguous(cell)) {
        throw error(column,
                    "the mark may stand for decimals or for thousands; save the numbers without "
                    "thousands marks, and with one kind of decimal mark");
    }
}

std::string RowReader::text(std::size_t column) const {
    const std::string& cell = raw(column);
    if (cell.find(TextInput::undecodable) != std::string::npos) {
        throw error(
            column,
            "this text is not UTF-8; save the file as UTF-8 (`import` also takes --encoding)");
    }
    if (!layout_.numeric[places_[column]]) {
        return layout_.is_guarded ? std::string(unguarded(cell)) : cell;
    }
    if (is_missing_number(cell)) {
        return {};
    }
    refuse_ambiguous(column, cell);
    if (const auto value = parse_number(cell)) {
        // A workbook stores 0.1 as 0.10000000000000001.
        const bool is_fraction = cell.find('.') != std::string::npos;
        return is_workbook_ && is_fraction ? format_number(*value) : cell;
    }
    return layout_.numbers.plain(cell).value_or(cell);
}

double RowReader::number_in(std::size_t column, std::string_view cell) const {
    const auto value = parse_number(cell);
    if (!value || layout_.numbers.has_decimal_commas()) {
        refuse_ambiguous(column, cell);
    }
    if (value) {
        return *value;
    }
    if (is_missing_number(cell)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (const auto plain = layout_.numbers.plain(cell)) {
        return *parse_number(*plain);
    }
    // A spreadsheet saves "200 ms" where the cell's format has the column's unit.
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    if (const std::string unit = unit_named(cell.substr(digits));
        digits > 0 && !unit.empty() &&
        (unit == units_[column] || lower_case(columns_[column]).ends_with('_' + unit))) {
        return number_in(column, cell.substr(0, digits));
    }
    throw error(column, "a number or an empty cell is needed");
}

std::vector<double> RowReader::numbers(std::size_t column) const {
    std::string list = raw(column);
    if (list.starts_with('[') && list.ends_with(']')) {
        list = list.substr(1, list.size() - 2);
        std::ranges::replace(list, ',', ' ');
    }
    std::vector<double> values;
    if (!is_missing_value(list)) {
        for (const std::string& word : split(list, ' ')) {
            if (!word.empty()) {
                values.push_back(number_in(column, word));
            }
        }
    }
    return values;
}

InputError RowReader::error(std::size_t column, std::string_view problem) const {
    return InputError("{}:{}: {} = '{}': {}", file_name(), line_, columns_[column],
                      excerpt(raw(column)), problem);
}

std::vector<std::string> RowReader::notes() const {
    std::vector<std::string> notes = notes_;
    if (short_rows_ > 0) {
        notes.push_back(fmt::format("{}: {} rows end early; their last cells count as empty",
                                    file_name(), short_rows_));
    }
    if (totals_ > 1) {
        notes.push_back(
            fmt::format("{}: passed over {} rows of totals in all", file_name(), totals_));
    }
    if (repeated_headers_ > 0) {
        notes.push_back(fmt::format("{}: passed over {} repeats of the header", file_name(),
                                    repeated_headers_));
    }
    return notes;
}

}  // namespace looknext

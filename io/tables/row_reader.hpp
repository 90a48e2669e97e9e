#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/layout.hpp"
#include "io/tables/text_input.hpp"

namespace looknext {

/// Streams the rows of a CSV, TSV or XLSX table as people and programs save them: any usual
/// separator, decimal commas, titles, row names, rows of units or totals, and empty rows.
class RowReader {
public:
    static constexpr std::size_t max_columns = 20000;
    static constexpr std::size_t max_row_bytes = std::size_t{4} << 20;
    static constexpr std::size_t max_workbook_bytes = std::size_t{64} << 20;

    /// With `names`, the file has no header and these are its columns.
    explicit RowReader(const std::filesystem::path& file, const std::string& encoding = "UTF-8",
                       std::vector<std::string> names = {}, const StatedLayout& stated = {});

    /// The columns that have a name.
    const std::vector<std::string>& columns() const { return columns_; }
    /// The column of this name, or else the one with the same_name(), where "Time (ms)" is
    /// time_ms. Two such columns are an InputError.
    std::optional<std::size_t> find(std::string_view name) const;
    /// The same, but its absence is an InputError that says what it is `needed_for`.
    std::size_t require(std::string_view name, std::string_view needed_for) const;

    /// What the header or a row of units gives for the column, as by unit_named().
    const std::string& unit(std::size_t column) const { return units_[column]; }

    /// Moves to the next row that is not empty.
    bool next();
    /// The cell as it was written, trimmed.
    const std::string& raw(std::size_t column) const { return cells()[places_[column]]; }
    /// In a column of numbers, they get a decimal point, and words for "missing" become empty.
    std::string text(std::size_t column) const;
    /// NaN for a missing value. Other text is an InputError.
    double number(std::size_t column) const { return number_in(column, raw(column)); }
    /// A list of numbers, parted by blanks, or by commas within brackets.
    std::vector<double> numbers(std::size_t column) const;

    bool is_export() const { return layout_.is_export; }
    const std::string& file_name() const { return input_.name(); }
    /// Where the row begins, from 1.
    std::size_t line() const { return line_; }
    /// "FILE:LINE: column = 'cell': problem"
    InputError error(std::size_t column, std::string_view problem) const;
    /// What was passed over so far.
    std::vector<std::string> notes() const;

private:
    const std::vector<std::string>& cells() const { return *cells_; }
    bool next_filled_row();
    void read_header();
    bool passes_over_row();
    bool is_last_row();
    bool is_row_of_totals();
    bool sums_up_rows_above() const;
    void refuse_ambiguous(std::size_t column, std::string_view cell) const;
    double number_in(std::size_t column, std::string_view cell) const;

    /// The same table from its start.
    std::function<std::unique_ptr<RowReader>()> reopen_;
    bool is_workbook_ = false;
    TextInput input_;
    TableLayout layout_;
    CsvSplitter splitter_;
    std::vector<std::string>* cells_ = &splitter_.cells();
    std::size_t line_ = 0;
    std::vector<std::string> header_;
    std::vector<std::string> columns_;
    std::vector<std::size_t> places_;  ///< of each column within the header
    std::vector<std::size_t> empty_unnamed_places_;
    std::vector<std::string> notes_;
    std::vector<std::string> units_;
    /// The last row's first cell, if that was no such word as "total".
    std::string plain_label_;
    /// Rows with such a word that were taken for data. After a few, all are.
    std::size_t doubted_totals_ = 0;
    std::size_t totals_ = 0;
    bool follows_totals_ = false;
    std::size_t short_rows_ = 0;
    std::size_t repeated_headers_ = 0;
};

/// Whether two names differ at most in letter case, or in blanks for underscores.
bool same_name(std::string_view a, std::string_view b);

}  // namespace looknext

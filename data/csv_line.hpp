#pragma once

#include <span>
#include <string>
#include <string_view>

#include "data/table.hpp"

/// The CSV that looknext writes.
namespace looknext {

/// Appends one line to a string.
class CsvLine {
public:
    explicit CsvLine(std::string& out) : out_(out) {}

    /// Text that a spreadsheet would run as a formula gets an apostrophe in front, which a reader
    /// takes off again. Numbers such as -5 stay as they are.
    CsvLine& text(std::string_view value);
    CsvLine& texts(std::span<const std::string> values);
    /// To six decimals, without trailing zeros. What is not finite is an empty cell.
    CsvLine& number(double value);
    CsvLine& whole(long value);
    CsvLine& cell(const Table::Cell& value, Table::Precision precision);
    void end() { out_.back() = '\n'; }

private:
    std::string& out_;
};

/// Undoes the apostrophe that CsvLine::text() may put in front.
std::string_view unguarded(std::string_view cell);

std::string csv_text(const Table& table);
/// The number that reads back from such a file.
double as_written(double value, Table::Precision precision);

}  // namespace looknext

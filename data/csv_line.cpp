#include "data/csv_line.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "core/text.hpp"

namespace looknext {
namespace {

// Apostrophes in front are passed over, so that adding one can always be undone.
bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' \t\r\n");
    return first != std::string_view::npos &&
           std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
           !parse_number(text.substr(first));
}

std::string six_digits(double value) {
    return fmt::format("{:.6g}", value);
}

}  // namespace

CsvLine& CsvLine::text(std::string_view value) {
    // Some spreadsheets also split at semicolons and tabs.
    const bool quoted = value.find_first_of(",;\t\"\r\n") != std::string_view::npos ||
                        value.starts_with(' ') || value.ends_with(' ');
    out_ += quoted ? "\"" : "";
    out_ += looks_like_formula(value) ? "'" : "";
    for (const char letter : value) {
        out_.append(letter == '"' ? 2 : 1, letter);
    }
    out_ += quoted ? "\"," : ",";
    return *this;
}

CsvLine& CsvLine::texts(std::span<const std::string> values) {
    for (const std::string& value : values) {
        text(value);
    }
    return *this;
}

CsvLine& CsvLine::number(double value) {
    if (std::isfinite(value)) {
        std::array<char, 32> digits{};
        const auto format =
            std::abs(value) < 1e15 ? std::chars_format::fixed : std::chars_format::scientific;
        const auto written = std::to_chars(digits.begin(), digits.end(), rounded(value, 6), format);
        out_.append(digits.data(), written.ptr);
    }
    out_ += ',';
    return *this;
}

CsvLine& CsvLine::whole(long value) {
    out_.append(std::to_string(value)).push_back(',');
    return *this;
}

CsvLine& CsvLine::cell(const Table::Cell& value, Table::Precision precision) {
    if (const auto* words = std::get_if<std::string>(&value)) {
        return text(*words);
    }
    if (const auto* count = std::get_if<long>(&value)) {
        return whole(*count);
    }
    const double real = std::get<double>(value) + 0.0;  // adding zero turns -0 into 0
    if (precision == Table::Precision::six_decimals || !std::isfinite(real)) {
        return number(real);
    }
    return text(precision == Table::Precision::exact ? format_number(real) : six_digits(real));
}

double as_written(double value, Table::Precision precision) {
    return !std::isfinite(value) ? std::numeric_limits<double>::quiet_NaN()
           : precision == Table::Precision::six_digits
               ? parse_number(six_digits(value)).value_or(value)
           : precision == Table::Precision::six_decimals ? rounded(value, 6)
                                                         : value;
}

std::string_view unguarded(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

std::string csv_text(const Table& table) {
    std::string text;
    CsvLine line(text);
    line.texts(table.names()).end();
    for (std::size_t row = 0; row < table.size(); ++row) {
        for (const Table::Cell& value : table.row(row)) {
            line.cell(value, table.precision());
        }
        line.end();
    }
    return text;
}

}  // namespace looknext

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace looknext {

struct CsvDialect {
    enum class Quotes {
        doubled,    ///< "a ""b"""
        backslash,  ///< "a \"b\"", as OpenSesame writes
        none,       ///< a quote is a letter like any other
    };
    char separator = ',';
    Quotes quotes = Quotes::doubled;
    /// Whether blanks at the ends of a cell go even within quotes.
    bool trims = true;
};

/// Turns lines into rows of cells, with libcsv.
class CsvSplitter {
public:
    explicit CsvSplitter(CsvDialect dialect);
    ~CsvSplitter();

    /// Whether the line completes a row. It does not while a quoted cell runs on.
    bool add_line(std::string_view line);
    /// The same for a piece of text that has a line end, if at all, as its last byte.
    bool add(std::string_view piece);
    /// The row that was just completed. A blank line has no cells.
    std::vector<std::string>& cells() { return cells_; }
    const std::vector<std::string>& cells() const { return cells_; }

private:
    void parse(std::string_view text);
    void add_cell(std::string_view cell);

    CsvDialect dialect_;
    std::unique_ptr<csv_parser> parser_;
    std::vector<std::string> cells_;
    std::size_t count_ = 0;
    bool complete_ = false;
    bool is_within_row_ = false;
};

}  // namespace looknext

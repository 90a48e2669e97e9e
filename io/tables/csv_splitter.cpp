#include "io/tables/csv_splitter.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace looknext {
namespace {

/// Also drops the no-break spaces of pasted text, and the byte-order marks of joined files.
std::string_view trim_cell(std::string_view cell) {
    cell = trim(cell);
    for (const std::string_view invisible : {"\u00A0", "\uFEFF"}) {
        while (cell.starts_with(invisible)) {
            cell = trim(cell.substr(invisible.size()));
        }
        while (cell.ends_with(invisible)) {
            cell = trim(cell.substr(0, cell.size() - invisible.size()));
        }
    }
    return cell;
}

}  // namespace

CsvSplitter::CsvSplitter(CsvDialect dialect)
    : dialect_(dialect), parser_(std::make_unique<csv_parser>()) {
    csv_init(parser_.get(), CSV_REPALL_NL);
    csv_set_blk_size(parser_.get(), std::size_t{1} << 16);
    csv_set_delim(parser_.get(), dialect.separator);
    if (dialect.quotes == CsvDialect::Quotes::none) {
        csv_set_quote(parser_.get(), 0xFF);  // a byte that UTF-8 never holds
    }
}

CsvSplitter::~CsvSplitter() {
    csv_free(parser_.get());
}

void CsvSplitter::add_cell(std::string_view cell) {
    const auto is_visible_ascii = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (dialect_.trims && !cell.empty() &&
        !(is_visible_ascii(cell[0]) && is_visible_ascii(cell.back()))) {
        cell = trim_cell(cell);
    }
    // Blanks that align columns count as one.
    if (cell.empty() && dialect_.separator == ' ') {
        return;
    }
    if (count_ == cells_.size()) {
        cells_.emplace_back();
    }
    // Cells are short, and a column's are often equally long.
    std::string& kept = cells_[count_++];
    if (kept.size() != cell.size()) {
        kept.resize(cell.size());
    }
    std::ranges::copy(cell, kept.data());
}

void CsvSplitter::parse(std::string_view text) {
    const auto on_cell = [](void* bytes, std::size_t size, void* splitter) {
        static_cast<CsvSplitter*>(splitter)->add_cell({static_cast<const char*>(bytes), size});
    };
    const auto on_row = [](int, void* splitter) {
        static_cast<CsvSplitter*>(splitter)->complete_ = true;
    };
    if (csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_row, this) != text.size()) {
        throw std::bad_alloc();
    }
}

bool CsvSplitter::add_line(std::string_view line) {
    // Raw samples come by the million and without quotes, and this takes a third of the time.
    if (!is_within_row_ && dialect_.trims && !line.empty() && !line.contains('"')) {
        std::size_t first = 0;
        for (std::size_t at = 0; at < line.size(); ++at) {
            if (line[at] == dialect_.separator) {
                add_cell({line.data() + first, at - first});
                first = at + 1;
            }
        }
        add_cell(line.substr(first));
        cells_.resize(std::exchange(count_, 0));
        return true;
    }
    if (dialect_.quotes == CsvDialect::Quotes::backslash) {
        for (std::size_t at = line.find("\\\""); at != std::string_view::npos;
             at = line.find("\\\"")) {
            parse(line.substr(0, at));
            parse("\"\"");
            line.remove_prefix(at + 2);
        }
    }
    parse(line);
    return add("\n");
}

bool CsvSplitter::add(std::string_view piece) {
    parse(piece);
    if (complete_) {
        cells_.resize(std::exchange(count_, 0));
    }
    is_within_row_ = !complete_;
    return std::exchange(complete_, false);
}

}  // namespace looknext

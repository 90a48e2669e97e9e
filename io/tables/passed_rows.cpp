// The rows that RowReader passes over below the header: its repeats, totals and footnotes.

#include <algorithm>
#include <span>
#include <utility>

#include "core/text.hpp"
#include "io/tables/margins.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {

bool RowReader::sums_up_rows_above() const {
    const auto value_in = [&](const std::vector<std::string>& row, std::size_t place) {
        return place < row.size() ? parse_number(layout_.numbers.plain(row[place]).value_or(""))
                                  : std::nullopt;
    };
    std::vector<ColumnTotals> totals(header_.size());
    const std::unique_ptr<RowReader> above = reopen_();
    while (above->next_filled_row() && above->line_ < line_) {
        for (std::size_t place = 0; place < totals.size(); ++place) {
            if (const auto value = value_in(above->cells(), place)) {
                totals[place].add(*value);
            }
        }
    }
    std::size_t numbers = 0;
    std::size_t matches = 0;
    for (std::size_t place = 0; place < totals.size(); ++place) {
        if (const auto value = value_in(cells(), place)) {
            ++numbers;
            matches += totals[place].has(*value) ? 1 : 0;
        }
    }
    return matches > 0 && 2 * matches >= numbers;
}

bool RowReader::is_last_row() {
    constexpr std::size_t longest_blank_ending = 256;
    const std::string_view rest = input_.peek(longest_blank_ending);
    return rest.size() < longest_blank_ending &&
           rest.find_first_not_of(",;\t\n \"") == std::string_view::npos;
}

// A word such as "total" may as well be a level, so the rest of the row must bear it out.
bool RowReader::is_row_of_totals() {
    const std::string& label = first_filled(cells());
    if (totals_ > 0 && std::exchange(follows_totals_, false) && is_statistic_label(label) &&
        label != plain_label_) {
        return true;
    }
    if (label == plain_label_ && !cells()[0].empty()) {
        return false;
    }
    if (!is_totals_label(label)) {
        plain_label_ = label;
        if (!cells()[0].empty()) {
            return false;
        }
        return is_last_row() && sums_up_rows_above();
    }
    constexpr std::size_t most_doubts = 3;
    if (totals_ > 0 || doubted_totals_ == most_doubts || header_.size() < 2) {
        return totals_ > 0;
    }
    const auto place = static_cast<std::size_t>(&label - cells().data());
    if ((place < header_.size() && layout_.numeric[place]) || sums_up_rows_above()) {
        return true;
    }
    if (doubted_totals_++ == 0 && is_last_row()) {
        notes_.push_back(
            fmt::format("{}:{}: '{}' is read as data, since its row does not sum up those above",
                        file_name(), line_, excerpt(label)));
    }
    return false;
}

bool RowReader::passes_over_row() {
    constexpr std::size_t longest_ending = 4096;
    const std::span<const std::string> names =
        std::span(header_).subspan(layout_.has_row_names ? 1 : 0);
    if (std::ranges::equal(cells(), names) && header_.size() > 1) {
        ++repeated_headers_;
        return true;
    }
    if (!layout_.is_export && is_row_of_totals()) {
        follows_totals_ = true;
        if (totals_++ == 0) {
            notes_.push_back(fmt::format("{}:{}: passed over a row of totals", file_name(), line_));
        }
        return true;
    }
    // Lines of text without a separator at the end of a wide table are a footnote.
    if (cells().size() > 1 || header_.size() <= 2 || layout_.numbers.plain(cells()[0])) {
        return false;
    }
    const std::string_view rest = input_.peek(longest_ending);
    if (rest.size() == longest_ending ||
        rest.find(layout_.dialect.separator) != std::string_view::npos) {
        return false;
    }
    notes_.push_back(fmt::format("{}:{}: passed over '{}' below the table", file_name(), line_,
                                 excerpt(cells()[0])));
    return true;
}

}  // namespace looknext

#include "io/tables/numbers.hpp"

#include <algorithm>
#include <array>

#include "core/lists.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

constexpr std::size_t longest_number = 40;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// Whether `mark` parts the digits into thousands, as in 1,234 or -12,345,678.
bool is_grouped(std::string_view text, char mark) {
    if (text.starts_with('-') || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') {
        return false;
    }
    for (std::size_t i = 0; i < text.size(); ++i) {
        if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) {
            return false;
        }
    }
    return true;
}

bool has_one_group(std::string_view text, char mark) {
    return is_grouped(text, mark) && std::ranges::count(text, mark) == 1;
}

std::optional<std::string> with_decimal_mark(std::string text, char decimal) {
    const std::string_view whole = std::string_view{text}.substr(0, text.find(decimal));
    for (const char mark : {decimal == '.' ? ',' : '.', ' ', '\''}) {
        if (is_grouped(whole, mark)) {
            const auto end = text.begin() + std::ssize(whole);
            text.erase(std::remove(text.begin(), end, mark), end);
            break;
        }
    }
    std::ranges::replace(text, decimal, '.');
    return parse_number(text) ? std::optional(std::move(text)) : std::nullopt;
}

std::string with_ascii_signs(std::string_view cell) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> signs{
        {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}}};
    std::string text(cell);
    for (const auto& [sign, ascii] : signs) {
        for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign)) {
            text.replace(at, sign.size(), ascii);
        }
    }
    return text;
}

}  // namespace

void NumberStyle::learn(std::string_view cell) {
    const std::size_t last = cell.find_last_of(".,");
    if (last != std::string_view::npos && cell.size() <= longest_number &&
        !is_grouped(cell, cell[last]) && with_decimal_mark(std::string(cell), cell[last])) {
        (cell[last] == '.' ? has_points_ : has_commas_) = true;
    }
}

bool NumberStyle::is_ambiguous(std::string_view cell) const {
    if (has_one_group(cell, ',')) {
        return has_points_ || (!has_commas_ && separator_ != ';');
    }
    return has_commas_ && !has_points_ && has_one_group(cell, '.');
}

std::optional<std::string> NumberStyle::plain(std::string_view cell) const {
    if (cell.size() > longest_number) {
        return std::nullopt;
    }
    const std::string text = with_ascii_signs(cell);
    // In a comma-separated file with decimal points, a quoted "1,2" is a list.
    const bool allows_comma = separator_ != ',' || !has_points_;
    if (allows_comma && text.find(',') != std::string::npos) {
        if (auto number = with_decimal_mark(text, ',')) {
            return number;
        }
    }
    auto number = with_decimal_mark(text, '.');
    return number || !has_commas_ || !allows_comma ? number : with_decimal_mark(text, ',');
}

bool is_missing_value(std::string_view cell) {
    constexpr std::array<std::string_view, 6> words{"", ".", "na", "n/a", "nan", "#n/a"};
    return cell.size() <= 4 && holds(words, lower_case(cell));
}

bool is_missing_number(std::string_view cell) {
    return is_missing_value(cell) || cell == "None";
}

}  // namespace looknext

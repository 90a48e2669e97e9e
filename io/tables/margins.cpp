#include "io/tables/margins.hpp"

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/text.hpp"

namespace looknext {

std::string unit_named(std::string_view text) {
    static const std::map<std::string, Names> spellings{
        {"ms", {"msec", "millisecond", "milliseconds"}},
        {"s", {"sec", "second", "seconds"}},
        {"us", {"\u00B5s", "\u03BCs", "microsecond", "microseconds"}},
        {"ns", {"nanosecond", "nanoseconds"}},
        {"px", {"pix", "pixel", "pixels"}},
        {"deg", {"\u00B0", "degree", "degrees", "dva"}},
        {"dps", {"deg/s", "\u00B0/s"}},
        {"mm", {}},
        {"cm", {}},
        {"%", {}}};
    std::string word = lower_case(text);
    std::erase_if(word, [](char letter) { return std::string_view("[]() ").contains(letter); });
    for (const auto& [unit, others] : spellings) {
        if (word == unit || holds(others, word)) {
            return unit;
        }
    }
    return {};
}

std::pair<std::string_view, std::string_view> name_and_unit(std::string_view header) {
    const std::size_t open = header.find_last_of("([");
    if (open == std::string_view::npos || !(header.ends_with(')') || header.ends_with(']'))) {
        return {header, {}};
    }
    return {trim(header.substr(0, open)), header.substr(open + 1, header.size() - open - 2)};
}

bool is_totals_label(std::string_view cell) {
    static const Names words = split(
        "total totals subtotal sum mean average avg summe gesamt gesamtergebnis "
        "mittelwert somme moyenne totale totaal",
        ' ');
    if (cell.empty() || cell.back() <= '9') {
        return false;
    }
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    return holds(words, lower_case(cell.substr(cell.rfind(' ') + 1))) ||
           holds(words, lower_case(cell.substr(0, cell.find(' '))));
}

bool is_statistic_label(std::string_view cell) {
    static const Names words = split("median sd std stdev se sem min max count n", ' ');
    return holds(words, lower_case(cell.substr(0, cell.find(':'))));
}

const std::string& first_filled(const std::vector<std::string>& cells) {
    return *std::ranges::find_if_not(cells, &std::string::empty);
}

void ColumnTotals::add(double value) {
    ++count_;
    sum_ += value;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
}

bool ColumnTotals::has(double value) const {
    const auto is_near = [&](double exact) {
        return std::abs(value - exact) <= 0.005 * std::abs(exact);
    };
    return count_ > 1 && ((is_near(sum_) && (value < least_ || value > most_)) ||
                          (is_near(sum_ / count_) && value > least_ && value < most_));
}

}  // namespace looknext

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace looknext {

/// How a table writes its numbers, learned from the cells that leave no doubt.
class NumberStyle {
public:
    explicit NumberStyle(char separator = ',') : separator_(separator) {}

    void learn(std::string_view cell);
    /// Whether the cell, such as 1,234, could as well hold a fraction as thousands.
    bool is_ambiguous(std::string_view cell) const;
    bool has_decimal_commas() const { return has_commas_; }
    /// The cell with a decimal point and no thousands marks, if it is a number.
    std::optional<std::string> plain(std::string_view cell) const;

private:
    char separator_;
    bool has_points_ = false;
    bool has_commas_ = false;
};

/// Empty, or what trackers, R and spreadsheets write for no value: ".", NA, n/a, NaN, #N/A.
bool is_missing_value(std::string_view cell);
/// The same where a number is expected, so that Python's None cannot be a word.
bool is_missing_number(std::string_view cell);

}  // namespace looknext

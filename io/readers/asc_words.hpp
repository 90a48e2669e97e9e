#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "core/text.hpp"

namespace looknext {

/// Takes a line of an ASC file apart at runs of blanks and tabs.
class AscWords {
public:
    explicit AscWords(std::string_view line) : rest_(line) {}

    /// Empty at the end of the line.
    std::string_view next() {
        const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
        const auto* const first = std::find_if_not(rest_.begin(), rest_.end(), is_blank);
        const auto* const last = std::find_if(first, rest_.end(), is_blank);
        rest_ = {last, rest_.end()};
        return {first, last};
    }
    /// Takes the next word only if it is a number. The converter follows the computer's locale, so
    /// a comma is a decimal mark.
    std::optional<double> number() {
        AscWords ahead = *this;
        const std::string_view word = ahead.next();
        std::optional<double> value = parse_number(word);
        if (!value && word.find(',') != std::string_view::npos) {
            value = parse_number(join(split(word, ','), "."));
        }
        if (!value || std::abs(*value) > 1e15) {
            return std::nullopt;
        }
        *this = ahead;
        return value;
    }
    /// The same, where a full stop is a lost value and gives NaN.
    std::optional<double> coordinate() {
        if (const auto value = number()) {
            return value;
        }
        if (AscWords(*this).next() != ".") {
            return std::nullopt;
        }
        next();
        return std::numeric_limits<double>::quiet_NaN();
    }
    std::string_view rest() const { return trim(rest_); }

private:
    std::string_view rest_;
};

inline bool is_asc_sample(std::string_view line) {
    return !line.empty() && line[0] >= '0' && line[0] <= '9';
}

/// A time, a position and a pupil size, parted by tabs and padded with blanks as by the converter.
inline bool is_whole_asc_sample(std::string_view line) {
    AscWords words(line);
    return is_asc_sample(line) && line.contains('\t') && words.number() && words.coordinate() &&
           words.coordinate() && words.number();
}

}  // namespace looknext

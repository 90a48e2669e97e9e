#include "core/text.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace looknext {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string capitalized(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    return text;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        parts.emplace_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.emplace_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> comma_list(std::string_view text) {
    std::vector<std::string> items = split(text, ',');
    for (std::string& item : items) {
        item = std::string(trim(item));
    }
    return items;
}

std::optional<Assignment> parse_assignment(std::string_view text) {
    const std::size_t sign = text.find('=');
    const std::string_view key = trim(text.substr(0, sign));
    if (sign == std::string_view::npos || key.empty()) {
        return std::nullopt;
    }
    return Assignment{std::string(key), std::string(trim(text.substr(sign + 1)))};
}

std::optional<double> parse_number(std::string_view text) {
    // Up to 15 digits and their power of ten are exact doubles, so one division rounds rightly
    // (Clinger 1990). That is most of what trackers write, at a third of the cost.
    if (const std::size_t sign = text.starts_with('-') ? 1 : 0; text.size() <= 15) {
        long digits = 0;
        long scale = 1;
        std::size_t at = sign;
        const auto is_digit = [&] {
            return at < text.size() && text[at] >= '0' && text[at] <= '9';
        };
        for (; is_digit(); ++at) {
            digits = 10 * digits + (text[at] - '0');
        }
        if (at > sign && at < text.size() && text[at] == '.') {
            for (++at; is_digit(); ++at, scale *= 10) {
                digits = 10 * digits + (text[at] - '0');
            }
        }
        if (at > sign && at == text.size()) {
            return static_cast<double>(digits) / static_cast<double>(sign == 1 ? -scale : scale);
        }
    }
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::optional<std::vector<double>> parse_number_list(std::string_view text) {
    text = trim(text);
    if (!(text.starts_with('[') && text.ends_with(']')) &&
        !(text.starts_with('(') && text.ends_with(')'))) {
        return std::nullopt;
    }
    std::vector<double> numbers;
    const char separator = text.contains(',') ? ',' : ' ';
    for (const std::string& part : split(text.substr(1, text.size() - 2), separator)) {
        if (const auto number = parse_number(part)) {
            numbers.push_back(*number);
        } else if (!trim(part).empty()) {
            return std::nullopt;
        }
    }
    return numbers;
}

std::string format_number(double value) {
    return fmt::format("{}", value + 0.0);  // adding zero turns -0 into 0
}

std::string count_of(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace looknext

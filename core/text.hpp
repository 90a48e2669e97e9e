#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace looknext {

/// ASCII letters in lower case; every other byte as it is.
std::string lower_case(std::string_view text);
/// With a capital first letter, if that is ASCII.
std::string capitalized(std::string text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
/// The trimmed items of "a, b,c".
std::vector<std::string> comma_list(std::string_view text);

struct Assignment {
    std::string key;
    std::string value;
};
/// KEY=VALUE, cut at the first sign and trimmed. Nothing, without a sign or a key.
std::optional<Assignment> parse_assignment(std::string_view text);

/// A finite number with a decimal point, in any locale. Blanks around it and a plus sign are fine.
std::optional<double> parse_number(std::string_view text);
/// A list of numbers as Python writes it: "[0, 5]" or "(0, 5)". NumPy leaves out the commas.
std::optional<std::vector<double>> parse_number_list(std::string_view text);
/// The shortest text that reads back as the same number: 45, 11.25.
std::string format_number(double value);
/// "1 trial", "2 trials"
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace looknext

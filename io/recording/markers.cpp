#include "io/recording/markers.hpp"

#include <cctype>

#include "core/text.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {

std::optional<std::string_view> after_marker(std::string_view text, std::string_view marker) {
    if (marker.empty() || !same_name(text.substr(0, marker.size()), marker)) {
        return std::nullopt;
    }
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const auto is_word = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0;
    };
    std::string_view rest = text.substr(marker.size());
    if (rest.size() > 1 && rest[0] == '_' && is_digit(rest[1])) {
        return rest.substr(1);
    }
    const bool continues =
        !rest.empty() && is_word(marker.back()) && (is_word(rest[0]) || rest[0] == '_');
    if (continues && (!is_digit(rest[0]) || is_digit(marker.back()))) {
        return std::nullopt;
    }
    return trim(rest);
}

std::optional<double> delay_if_onset(std::string_view text, std::string_view onset) {
    if (after_marker(text, onset)) {
        return 0;
    }
    const std::size_t plus = onset.rfind('+');
    return plus != std::string_view::npos && after_marker(text, trim(onset.substr(0, plus)))
               ? parse_number(onset.substr(plus + 1))
               : std::nullopt;
}

}  // namespace looknext

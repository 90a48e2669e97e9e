#include "core/error.hpp"

#include <algorithm>

#include "core/edit_distance.hpp"
#include "core/text.hpp"

namespace looknext {

std::string suggestion(std::string_view word, std::span<const std::string> allowed) {
    constexpr std::size_t longest_word = 100;
    constexpr std::size_t most_listed = 60;
    const std::string typed = lower_case(word.substr(0, longest_word));
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
    for (const std::string& candidate : allowed) {
        // A name typed without its unit, such as `size` for `size_deg`, is as good as one typo.
        const std::size_t distance =
            candidate.starts_with(typed + "_") ? 1 : edit_distance(typed, lower_case(candidate));
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return fmt::format(
        "{}allowed: {}{}", nearest != nullptr ? fmt::format("did you mean '{}'? ", *nearest) : "",
        allowed.empty() ? "none" : join(allowed.first(std::min(allowed.size(), most_listed)), ", "),
        allowed.size() > most_listed ? ", ..." : "");
}

}  // namespace looknext

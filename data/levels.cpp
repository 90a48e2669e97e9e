#include "data/levels.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace looknext {

std::string level_key(std::string_view level) {
    const std::string word = lower_case(trim(level));
    // Beyond 15 digits a number is a code, which rounding would confuse with its neighbours.
    if (const auto number = parse_number(word); number && std::abs(*number) < 1e15) {
        return format_number(*number);
    }
    return word == "true" || word == "yes" ? "1" : word == "false" || word == "no" ? "0" : word;
}

std::optional<double> level_number(std::string_view level) {
    const std::optional<double> number = parse_number(level);
    return number ? number : parse_number(level_key(level));
}

LevelSet::LevelSet(const Levels& levels) {
    for (const std::string& level : levels) {
        add(level);
    }
}

void LevelSet::add(const std::string& level) {
    add_once(by_key_[level_key(level)], level);
}

Levels LevelSet::all() const {
    Levels levels;
    for (const auto& entry : by_key_) {
        levels.insert(levels.end(), entry.second.begin(), entry.second.end());
    }
    return levels;
}

Levels LevelSet::alike(const std::string& level) const {
    const auto found = by_key_.find(level_key(level));
    return found == by_key_.end() ? Levels{} : found->second;
}

std::optional<std::string> LevelSet::find(const std::string& typed, std::string_view what) const {
    const Levels own = alike(typed);
    if (holds(own, typed)) {
        return typed;
    }
    if (own.size() > 1) {
        throw InputError("{}: '{}' is ambiguous: it could be '{}'; spell it as one of those", what,
                         typed, looknext::join(own, "' or '"));
    }
    return own.empty() ? std::nullopt : std::optional(own[0]);
}

std::string LevelSet::partner_of(const std::string& level, const LevelSet& other,
                                 std::string_view what) const {
    Levels own = alike(level);
    if (holds(own, level)) {
        return level;
    }
    // Levels that both spell alike are taken.
    Levels rivals = other.alike(level);
    std::erase_if(own, [&](const std::string& mine) { return std::erase(rivals, mine) > 0; });
    if (!own.empty() && (own.size() > 1 || rivals.size() > 1)) {
        throw InputError("{}: it is ambiguous how '{}' should match '{}'; spell them alike", what,
                         looknext::join(rivals, "' and '"), looknext::join(own, "' and '"));
    }
    return own.empty() ? level : own[0];
}

std::map<std::string, std::string> LevelSet::join(const LevelSet& other, std::string_view what) {
    std::map<std::string, std::string> partners;
    for (const std::string& level : other.all()) {
        partners[level] = partner_of(level, other, what);
    }
    for (const auto& entry : partners) {
        add(entry.second);
    }
    return partners;
}

Levels pick_levels(const std::vector<std::string>& factors, const Levels& levels,
                   const std::vector<std::string>& wanted) {
    Levels picked;
    for (const std::string& factor : wanted) {
        const std::size_t place = place_in(factors, factor);
        picked.push_back(place < factors.size() ? levels[place] : "");
    }
    return picked;
}

bool level_before(const std::string& a, const std::string& b) {
    const double first = parse_number(a).value_or(infinity);
    const double second = parse_number(b).value_or(infinity);
    return first != second ? first < second : a < b;
}

bool levels_before(const Levels& a, const Levels& b) {
    return std::ranges::lexicographical_compare(a, b, level_before);
}

std::string describe_levels(std::span<const std::string> factors, const Levels& levels) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        if (!levels[i].empty()) {
            parts.push_back(factors[i] + " = " + levels[i]);
        }
    }
    return factors.empty() ? "all trials" : parts.empty() ? "no value" : join(parts, ", ");
}

std::string typed_levels(std::span<const std::string> factors, const Levels& levels) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        parts.push_back(factors[i] + '=' + levels[i]);
    }
    return join(parts, ", ");
}

}  // namespace looknext

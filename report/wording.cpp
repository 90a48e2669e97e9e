#include "report/wording.hpp"

#include <array>

#include "analysis/measures/measure_table.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

struct Title {
    std::string words;
    std::string unit;
};

// A unit stands in brackets at the end of the user's title, or at the end of a factor's name.
Title title_of(const Wording& wording, std::string factor) {
    if (const auto own = wording.titles.find(factor); own != wording.titles.end()) {
        const std::string& text = own->second;
        const std::size_t open = text.rfind(" (");
        return open != std::string::npos && text.ends_with(')')
                   ? Title{text.substr(0, open), text.substr(open + 2, text.size() - open - 3)}
                   : Title{text};
    }
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> units{
        {{"_polar_deg", "° of polar angle"},
         {"_deg", "°"},
         {"_ms", "ms"},
         {"_px", "px"},
         {"_percent", "%"}}};
    Title title;
    for (const auto& [suffix, unit] : units) {
        if (title.unit.empty() && factor.ends_with(suffix)) {
            factor.resize(factor.size() - suffix.size());
            title.unit = unit;
        }
    }
    std::ranges::replace(factor, '_', ' ');
    title.words = std::move(factor);
    return title;
}

std::optional<std::string> own_name(const Wording& wording, const std::string& factor,
                                    const std::string& level) {
    const auto names = wording.levels.find(factor);
    if (names == wording.levels.end()) {
        return std::nullopt;
    }
    auto found = names->second.find(level);
    if (found == names->second.end()) {
        found = std::ranges::find_if(
            names->second, [&](const auto& named) { return same_level(named.first, level); });
    }
    return found == names->second.end() ? std::nullopt : std::optional(found->second);
}

std::string with_unit(const Wording& wording, const std::string& factor, const std::string& level) {
    const std::string unit = title_of(wording, factor).unit;
    if (unit.empty() || !parse_number(level) || own_name(wording, factor, level)) {
        return level_name(wording, factor, level);
    }
    return level + (unit.starts_with("°") ? "°" : unit == "%" ? unit : ' ' + unit);
}

}  // namespace

std::string factor_title(const Wording& wording, std::string factor, std::string_view measure) {
    if (const auto own = wording.titles.find(factor); own != wording.titles.end()) {
        return own->second;
    }
    if (factor == latency_quantile) {
        return "Latency quantile (1 = fastest)";
    }
    for (const MeasureCurve& curve : measure_curves()) {
        if (curve.x == factor && curve.whole.name == measure) {
            return curve.x_label;
        }
    }
    const auto [words, unit] = title_of(wording, std::move(factor));
    return capitalized(words) + (unit.empty() ? "" : " (" + unit + ')');
}

std::string factor_noun(const Wording& wording, const std::string& factor) {
    std::string words = title_of(wording, factor).words;
    // "SOA" keeps its capitals.
    if (words.size() > 1 && words[1] >= 'a' && words[1] <= 'z') {
        words.replace(0, 1, lower_case(words.substr(0, 1)));
    }
    return words;
}

std::string measure_title(const Wording& wording, const std::string& measure) {
    const auto own = wording.titles.find(measure);
    return own != wording.titles.end() ? own->second : measure_named(measure).label;
}

std::string level_name(const Wording& wording, const std::string& factor,
                       const std::string& level) {
    return own_name(wording, factor, level).value_or(level.empty() ? "none" : level);
}

std::string condition_text(const Wording& wording, const Names& factors, const Levels& levels) {
    Names parts;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        parts.push_back(own_name(wording, factors[i], levels[i])
                            .value_or(factor_noun(wording, factors[i]) + " = " +
                                      with_unit(wording, factors[i], levels[i])));
    }
    return factors.empty() ? "all trials" : join(parts, ", ");
}

std::string levels_text(const Wording& wording, const Names& factors, const Levels& levels) {
    Names parts;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        parts.push_back(with_unit(wording, factors[i], levels[i]));
    }
    return join(parts, ", ");
}

std::string listed(const Names& words) {
    return words.size() < 2
               ? join(words, "")
               : join(std::span(words).first(words.size() - 1), ", ") + " and " + words.back();
}

}  // namespace looknext

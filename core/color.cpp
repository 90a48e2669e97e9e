#include "core/color.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "core/text.hpp"

namespace looknext {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 20> named_colors{{
    {"black", "#000"},     {"white", "#fff"},     {"red", "#f00"},      {"lime", "#0f0"},
    {"blue", "#00f"},      {"yellow", "#ff0"},    {"cyan", "#0ff"},     {"aqua", "#0ff"},
    {"magenta", "#f0f"},   {"fuchsia", "#f0f"},   {"grey", "#808080"},  {"gray", "#808080"},
    {"silver", "#c0c0c0"}, {"maroon", "#800000"}, {"green", "#008000"}, {"navy", "#000080"},
    {"olive", "#808000"},  {"purple", "#800080"}, {"teal", "#008080"},  {"orange", "#ffa500"},
}};

}  // namespace

std::optional<Color> parse_color(std::string_view text) {
    text = trim(text);
    if (!text.starts_with('#')) {
        const std::string name = lower_case(text);
        for (const auto& [known, hex] : named_colors) {
            if (name == known) {
                return parse_color(hex);
            }
        }
        return std::nullopt;
    }
    text.remove_prefix(1);
    unsigned value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, 16);
    if (error != std::errc{} || end != text.data() + text.size() ||
        (text.size() != 3 && text.size() != 6)) {
        return std::nullopt;
    }
    const auto channel = [&](unsigned place) {
        return static_cast<std::uint8_t>(text.size() == 6 ? value >> (8 * place)
                                                          : 0x11 * ((value >> (4 * place)) & 0xf));
    };
    return Color{channel(2), channel(1), channel(0)};
}

std::string format_color(Color color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

float linear_from_srgb(std::uint8_t value) {
    static const auto table = [] {
        std::array<float, 256> light{};
        for (std::size_t i = 0; i < light.size(); ++i) {
            const double v = static_cast<double>(i) / 255;
            light[i] =
                static_cast<float>(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4));
        }
        return light;
    }();
    return table[value];
}

std::uint8_t srgb_from_linear(double light) {
    light = std::clamp(light, 0.0, 1.0);
    const double v = light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * v));
}

double luminance(Color color) {
    return 0.2126 * linear_from_srgb(color.r) + 0.7152 * linear_from_srgb(color.g) +
           0.0722 * linear_from_srgb(color.b);
}

std::optional<Color> with_luminance_ratio(Color color, double ratio) {
    constexpr double brightest_that_rounds_to_full = 1.004;
    if (ratio * linear_from_srgb(std::max({color.r, color.g, color.b})) >
        brightest_that_rounds_to_full) {
        return std::nullopt;
    }
    const auto scaled = [&](std::uint8_t value) {
        return srgb_from_linear(ratio * linear_from_srgb(value));
    };
    return Color{scaled(color.r), scaled(color.g), scaled(color.b)};
}

}  // namespace looknext

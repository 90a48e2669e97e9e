#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace looknext {

/// An sRGB colour as the screen shows it.
struct Color {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;

    friend bool operator==(const Color&, const Color&) = default;
};

/// "#rrggbb", "#rgb", a colour name of CSS in any letter case, or a triple of PsychoPy: each
/// channel from -1 to 1 or, if one is above 1, a whole number up to 255.
std::optional<Color> parse_color(std::string_view text);
/// What parse_color takes, for error messages.
inline constexpr std::string_view color_syntax =
    "a colour such as \"#ff8000\", \"#f80\", \"red\" (any name of CSS) or \"[1, -1, -1]\"";
/// "#rrggbb"
std::string format_color(Color color);

/// The sRGB transfer function: light in [0, 1] from a channel value, and back (clamped, rounded).
float linear_from_srgb(std::uint8_t value);
std::uint8_t srgb_from_linear(double light);

/// CIELAB under the white of sRGB, from R, G and B in [0, 1].
std::array<float, 3> lab_of(const std::array<float, 3>& srgb);

/// Relative luminance: 0 for black, 1 for white.
double luminance(Color color);
/// The same chromaticity at `ratio` times the luminance, if the screen can show it.
std::optional<Color> with_luminance_ratio(Color color, double ratio);

}  // namespace looknext

#include "core/color.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "core/text.hpp"

namespace looknext {
namespace {

// The 148 named colours of CSS Color Module Level 4.
constexpr std::string_view named_colors =
    " aliceblue=f0f8ff antiquewhite=faebd7 aqua=00ffff aquamarine=7fffd4 azure=f0ffff"
    " beige=f5f5dc bisque=ffe4c4 black=000000 blanchedalmond=ffebcd blue=0000ff"
    " blueviolet=8a2be2 brown=a52a2a burlywood=deb887 cadetblue=5f9ea0 chartreuse=7fff00"
    " chocolate=d2691e coral=ff7f50 cornflowerblue=6495ed cornsilk=fff8dc crimson=dc143c"
    " cyan=00ffff darkblue=00008b darkcyan=008b8b darkgoldenrod=b8860b darkgray=a9a9a9"
    " darkgreen=006400 darkgrey=a9a9a9 darkkhaki=bdb76b darkmagenta=8b008b darkolivegreen=556b2f"
    " darkorange=ff8c00 darkorchid=9932cc darkred=8b0000 darksalmon=e9967a darkseagreen=8fbc8f"
    " darkslateblue=483d8b darkslategray=2f4f4f darkslategrey=2f4f4f darkturquoise=00ced1"
    " darkviolet=9400d3 deeppink=ff1493 deepskyblue=00bfff dimgray=696969 dimgrey=696969"
    " dodgerblue=1e90ff firebrick=b22222 floralwhite=fffaf0 forestgreen=228b22 fuchsia=ff00ff"
    " gainsboro=dcdcdc ghostwhite=f8f8ff gold=ffd700 goldenrod=daa520 gray=808080 green=008000"
    " greenyellow=adff2f grey=808080 honeydew=f0fff0 hotpink=ff69b4 indianred=cd5c5c"
    " indigo=4b0082 ivory=fffff0 khaki=f0e68c lavender=e6e6fa lavenderblush=fff0f5"
    " lawngreen=7cfc00 lemonchiffon=fffacd lightblue=add8e6 lightcoral=f08080 lightcyan=e0ffff"
    " lightgoldenrodyellow=fafad2 lightgray=d3d3d3 lightgreen=90ee90 lightgrey=d3d3d3"
    " lightpink=ffb6c1 lightsalmon=ffa07a lightseagreen=20b2aa lightskyblue=87cefa"
    " lightslategray=778899 lightslategrey=778899 lightsteelblue=b0c4de lightyellow=ffffe0"
    " lime=00ff00 limegreen=32cd32 linen=faf0e6 magenta=ff00ff maroon=800000"
    " mediumaquamarine=66cdaa mediumblue=0000cd mediumorchid=ba55d3 mediumpurple=9370db"
    " mediumseagreen=3cb371 mediumslateblue=7b68ee mediumspringgreen=00fa9a"
    " mediumturquoise=48d1cc mediumvioletred=c71585 midnightblue=191970 mintcream=f5fffa"
    " mistyrose=ffe4e1 moccasin=ffe4b5 navajowhite=ffdead navy=000080 oldlace=fdf5e6"
    " olive=808000 olivedrab=6b8e23 orange=ffa500 orangered=ff4500 orchid=da70d6"
    " palegoldenrod=eee8aa palegreen=98fb98 paleturquoise=afeeee palevioletred=db7093"
    " papayawhip=ffefd5 peachpuff=ffdab9 peru=cd853f pink=ffc0cb plum=dda0dd powderblue=b0e0e6"
    " purple=800080 rebeccapurple=663399 red=ff0000 rosybrown=bc8f8f royalblue=4169e1"
    " saddlebrown=8b4513 salmon=fa8072 sandybrown=f4a460 seagreen=2e8b57 seashell=fff5ee"
    " sienna=a0522d silver=c0c0c0 skyblue=87ceeb slateblue=6a5acd slategray=708090"
    " slategrey=708090 snow=fffafa springgreen=00ff7f steelblue=4682b4 tan=d2b48c teal=008080"
    " thistle=d8bfd8 tomato=ff6347 turquoise=40e0d0 violet=ee82ee wheat=f5deb3 white=ffffff"
    " whitesmoke=f5f5f5 yellow=ffff00 yellowgreen=9acd32";

double decoded(double v) {
    return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}

std::optional<Color> color_of_triple(const std::vector<double>& triple) {
    const bool is_signed = std::ranges::all_of(triple, [](double v) { return std::abs(v) <= 1; });
    const auto is_byte = [](double v) { return v >= 0 && v <= 255 && v == std::floor(v); };
    if (triple.size() != 3 || !(is_signed || std::ranges::all_of(triple, is_byte))) {
        return std::nullopt;
    }
    const auto channel = [&](double v) {
        return static_cast<std::uint8_t>(std::lround(is_signed ? (v + 1) * 127.5 : v));
    };
    return Color{channel(triple[0]), channel(triple[1]), channel(triple[2])};
}

}  // namespace

std::optional<Color> parse_color(std::string_view text) {
    text = trim(text);
    const bool is_bare_list =
        text.contains(',') && !text.starts_with('[') && !text.starts_with('(');
    if (const auto triple = parse_number_list(is_bare_list ? fmt::format("[{}]", text) : text)) {
        return color_of_triple(*triple);
    }
    if (!text.starts_with('#')) {
        static const auto colors = [] {
            std::map<std::string, std::optional<Color>> by_name;
            for (const std::string& entry : split(trim(named_colors), ' ')) {
                const std::size_t sign = entry.find('=');
                by_name[entry.substr(0, sign)] = parse_color("#" + entry.substr(sign + 1));
            }
            return by_name;
        }();
        const auto found = colors.find(lower_case(text));
        return found != colors.end() ? found->second : std::nullopt;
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
            light[i] = static_cast<float>(decoded(static_cast<double>(i) / 255));
        }
        return light;
    }();
    return table[value];
}

std::array<float, 3> lab_of(const std::array<float, 3>& srgb) {
    const auto r = static_cast<float>(decoded(srgb[0]));
    const auto g = static_cast<float>(decoded(srgb[1]));
    const auto b = static_cast<float>(decoded(srgb[2]));
    const auto compressed = [](float share) {
        return share > 0.008856F ? std::cbrt(share) : 7.787F * share + 16.0F / 116;
    };
    const float x = compressed(0.4339F * r + 0.3762F * g + 0.1899F * b);
    const float y = compressed(0.2126F * r + 0.7152F * g + 0.0722F * b);
    const float z = compressed(0.0177F * r + 0.1095F * g + 0.8728F * b);
    return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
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

#include "report/gnuplot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include "core/lists.hpp"
#include "core/palette.hpp"
#include "core/process.hpp"
#include "core/text.hpp"

namespace looknext::gnuplot {
namespace {

constexpr std::array series_colors{palette::blue,   palette::vermilion, palette::green,
                                   palette::purple, palette::orange,    palette::sky_blue,
                                   palette::grey};

// Characters that mean something to gnuplot or to XML pass through gnuplot as private-use
// characters: U+E000 plus their place in this list.
constexpr std::string_view special = "&<>\"'\\`@%";
constexpr std::string_view private_use = "\xEE\x80";

std::string with_special_characters(std::string_view svg) {
    std::string out;
    for (std::size_t at = svg.find(private_use); at != std::string_view::npos;
         at = svg.find(private_use)) {
        const std::size_t place = svg[at + 2] & 0x3F;
        out.append(svg.substr(0, at));
        out += place < special.size() ? xml_escaped(special.substr(place, 1)) : "?";
        svg.remove_prefix(at + 3);
    }
    return out.append(svg);
}

// 1, 2 or 5 times a power of ten.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

std::string color_of(const Series& series) {
    const int shade = series.color.value_or(0);
    return format_color(shade == Series::black ? palette::black
                                               : series_colors[shade % series_colors.size()])
        .substr(1);
}

std::string style_of(const Series& series) {
    const std::string color = color_of(series);
    const std::string markers = series.joined ? "linespoints" : "points";
    const std::string ink = fmt::format("lc rgb '#{}'", color);
    const auto dashes = [&](std::string_view pattern) { return series.joined ? pattern : ""; };
    switch (series.mark) {
        case Mark::line:
            // Each colour has its own marker, for print in grey.
            return fmt::format(
                "{} {} lw 2 pt {} ps 0.8", markers, ink,
                std::array{7, 5, 9, 13, 11, 15}[std::max(0, series.color.value_or(0)) % 6]);
        case Mark::dashed:
            return fmt::format("{} {} lw 1.5 {} pt {} ps 0.9", markers, ink,
                               dashes(series.variant % 2 == 0 ? "dt (7,4)" : "dt (9,3,2,3)"),
                               std::array{8, 12, 10, 6, 14, 2, 1}[series.variant % 7]);
        case Mark::dotted:
            return fmt::format("{} {} lw 1.5 {} pt 4 ps 0.9", markers, ink, dashes("dt (2,3)"));
        case Mark::points:
            return fmt::format("points {} pt 7 ps 0.8", ink);
        case Mark::curve:
        case Mark::band:
            return fmt::format("lines {} lw 2 {}", ink,
                               std::array{"", "dt (2,3)", "dt (7,4)", "dt (9,3,2,3)",
                                          "dt (14,4)"}[series.variant % 5]);
        case Mark::cloud:
            return fmt::format("points lc rgb '#90{}' pt 7 ps 0.3", color);
        case Mark::bars:
            return fmt::format("boxes {} fs solid 0.75 noborder", ink);
        case Mark::note:
            return "points lc rgb 'white' pt -1";
        case Mark::circles:
            return fmt::format("circles {} lw 1.3 fs empty", ink);
    }
    return {};
}

// Appends the series' data block to `script`, and what draws it to `layers`.
void add_series(const Series& series, std::size_t index, std::string& script, Names& layers) {
    const auto cell = [](const std::vector<double>& values, std::size_t i) {
        return i < values.size() && std::isfinite(values[i]) ? fmt::format("{:.7g}", values[i])
                                                             : "NaN";
    };
    script += fmt::format("$s{} << END\n", index);
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        script += fmt::format("{} {} {} {}\n", cell(series.x, i), cell(series.y, i),
                              cell(series.low, i), cell(series.high, i));
    }
    script += "END\n";
    if (!series.low.empty() && series.mark == Mark::band) {
        layers.insert(layers.begin(), fmt::format("$s{} using 1:3:4 with filledcurves lc rgb '#{}' "
                                                  "fs transparent solid 0.18 noborder",
                                                  index, color_of(series)));
    } else if (!series.low.empty()) {
        layers.push_back(fmt::format("$s{} using 1:2:3:4 with yerrorbars lc rgb '#{}' pt -1", index,
                                     series.mark == Mark::bars ? "000000" : color_of(series)));
    }
    layers.push_back(fmt::format("$s{} using 1:2{} with {}", index,
                                 series.mark == Mark::circles ? ":4" : "", style_of(series)));
}

void add_heat(const Plot& plot, std::string& script, std::vector<std::string>& layers) {
    script += "$heat << END\n";
    for (std::size_t y = 0; y < plot.heat.size(); ++y) {
        for (std::size_t x = 0; x < plot.heat[y].size(); ++x) {
            if (std::isfinite(plot.heat[y][x])) {
                script += fmt::format("{} {} {:.7g}\n", x, y, plot.heat[y][x]);
            }
        }
    }
    script += fmt::format(
        "END\nset xrange [-0.5:{0}-0.5]\nset yrange [{1}-0.5:-0.5]\nset cblabel {2}\n"
        "set palette maxcolors 64 defined (0 '#f7fbff', 1 '#6baed6', 2 '#08306b')\n",
        plot.heat[0].size(), plot.heat.size(), text_of(plot.heat_label));
    layers.emplace_back(
        "$heat using 1:2:(0.5):(0.5):3 notitle with boxxyerror lc palette fs solid noborder");
}

}  // namespace

std::string text_of(std::string_view text) {
    std::string out = "'";
    std::size_t letters = 0;
    for (const char byte : text) {
        letters += letter_count({&byte, 1});
        if (letters > max_letters) {
            out += "…";
            break;
        }
        if (const std::size_t place = special.find(byte); place != std::string_view::npos) {
            out.append(private_use).push_back(static_cast<char>(0x80 + place));
        } else {
            out += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
        }
    }
    return out + "'";
}

std::string axis_script(const Axis& axis, char name, double tick_count, bool slanted) {
    Names ticks;
    for (const std::string& category : axis.categories) {
        ticks.push_back(fmt::format("{} {}", text_of(category), ticks.size()));
    }
    for (const double tick : axis.ticks) {
        ticks.push_back(fmt::format("{}", tick));
    }
    const double length = axis.range ? std::abs(axis.range->high - axis.range->low) : 0;
    std::string script = fmt::format("set {}tics out nomirror scale 0.6 {} {}\n", name,
                                     slanted       ? "rotate by 45 right"
                                     : name == 'x' ? "offset 0,0.3"
                                                   : "offset 0.5,0",
                                     !ticks.empty() ? "(" + join(ticks, ",") + ")"
                                     : length > 0 && !axis.logarithmic
                                         ? fmt::format("{:g}", round_step(length / tick_count))
                                         : "");
    if (axis.logarithmic) {
        script += fmt::format("set logscale {}\n", name);
    }
    if (axis.range) {
        script += fmt::format("set {}range [{}:{}]\n", name, axis.range->low, axis.range->high);
    }
    for (const double guide : axis.guides) {
        if (axis.range && (guide < axis.range->low || guide > axis.range->high)) {
            continue;
        }
        script +=
            name == 'x'
                ? fmt::format("set arrow from first {0}, graph 0 to first {0}, graph 1", guide)
                : fmt::format("set arrow from graph 0, first {0} to graph 1, first {0}", guide);
        script += " nohead back lc rgb '#aaaaaa' dt (4,4)\n";
    }
    return script;
}

std::string plot_script(const Plot& plot) {
    std::string script =
        "unset key\nset border 3\nset errorbars 0.6\nset boxwidth 0.9 relative\nset clip two\n"
        "set pointintervalbox 0\n";
    Names layers;
    if (!plot.heat.empty()) {
        add_heat(plot, script, layers);
    }
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
        if (!plot.series[i].x.empty()) {
            add_series(plot.series[i], i, script, layers);
        }
    }
    return script + "plot " + (layers.empty() ? "NaN" : join(layers, ", ")) + '\n';
}

std::string key_script(const Series& series, double x, double y) {
    return fmt::format(
        "reset\nunset border\nunset tics\nset margins 0,0,0,0\n"
        "set key at screen {:.5f},{:.5f} left top Left reverse samplen 2\n"
        "plot [0:1][0:1] NaN notitle, keyentry with {} title {}\n",
        x, y, style_of(series), text_of(series.label));
}

std::vector<std::string> run(const std::string& script, std::size_t count) {
    // gnuplot reads its own input byte by byte, and a pipe in blocks, in half the time.
    const ProcessResult result = run_process(
        {"gnuplot", "--default-settings", "-e", "load '< cat'"}, "set encoding utf8\n" + script);
    std::vector<std::string> documents;
    const std::string_view output = result.output;
    for (std::size_t start = output.find("<?xml"); start != std::string_view::npos;) {
        const std::size_t next = output.find("<?xml", start + 1);
        documents.push_back(with_special_characters(output.substr(start, next - start)));
        // For a dot this looks the same, and spares the PDF a transparency group for each.
        boost::replace_all(documents.back(), "' opacity='", "' fill-opacity='");
        start = next;
    }
    if (result.status != 0 || documents.size() != count || !trim(output).ends_with("</svg>")) {
        throw std::runtime_error("gnuplot could not draw the figures: " + result.errors);
    }
    return documents;
}

}  // namespace looknext::gnuplot

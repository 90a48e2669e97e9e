#include "report/plot.hpp"

#include <algorithm>
#include <array>

#include "core/lists.hpp"
#include "report/figure.hpp"

namespace looknext {

std::vector<std::string> draw_plots(std::span<const Plot> plots) {
    std::vector<Figure> figures;
    std::ranges::transform(plots, std::back_inserter(figures), figure_of);
    return draw_figures(figures);
}

Series histogram(Sample values, Interval range, int bins) {
    Series bars{.mark = Mark::bars, .y = std::vector<double>(bins)};
    const double width = (range.high - range.low) / bins;
    for (int bin = 0; bin < bins; ++bin) {
        bars.x.push_back(range.low + (bin + 0.5) * width);
    }
    for (const double value : values) {
        if (const double bin = (value - range.low) / width; bin >= 0 && bin < bins) {
            bars.y[static_cast<std::size_t>(bin)] += 1 / static_cast<double>(values.size());
        }
    }
    return bars;
}

std::size_t letter_count(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string xml_escaped(std::string_view text) {
    constexpr std::string_view marked_up = "&<>\"";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    std::string out;
    for (const char letter : text) {
        if (const std::size_t place = place_in(marked_up, letter); place < entities.size()) {
            out += entities[place];
        } else {
            out += static_cast<unsigned char>(letter) < ' ' && letter != '\n' ? ' ' : letter;
        }
    }
    return out;
}

}  // namespace looknext

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/statistics/descriptive.hpp"

/// Figures, drawn by gnuplot. All text is shown as it is given.
namespace looknext {

enum class Mark {
    line,     ///< filled markers on a solid line
    dashed,   ///< open markers on a dashed line
    dotted,   ///< open squares on a dotted line: people
    points,   ///< filled circles
    curve,    ///< a line alone
    cloud,    ///< small translucent dots
    bars,     ///< as wide as the step of x
    circles,  ///< outlines, with `high` as their radii
    note,     ///< nothing: a line of text in the key
    band,     ///< a line within a translucent band from `low` to `high`
};

struct Series {
    std::string label;  ///< empty for none in the key. A series without points is a key entry.
    Mark mark = Mark::line;
    std::vector<double> x;
    std::vector<double> y;
    /// The ends of the error bars, or empty.
    std::vector<double> low;
    std::vector<double> high;
    /// In the colour-blind-safe palette of Okabe and Ito, or `black`. Unset: the series' place.
    std::optional<int> color;
    /// Picks among the open markers and the dashes of Mark::dashed. For a curve or a band, 0 is
    /// solid, 1 dotted, and the others are dashed.
    int variant = 0;
    /// False leaves out the line between the markers.
    bool joined = true;
    /// What the figure's table calls it, if not by its label.
    std::string name;

    static constexpr int black = -1;
};

struct Axis {
    std::string label;
    std::optional<Interval> range;
    /// Names for the positions 0, 1, 2...
    std::vector<std::string> categories;
    /// Where the ticks go. Empty leaves it to gnuplot.
    std::vector<double> ticks;
    /// Thin lines across the plot at these values.
    std::vector<double> guides;
    bool logarithmic = false;
};

struct Plot {
    std::string title;
    Axis x;
    Axis y;
    std::vector<Series> series;
    /// A heat map under the series: heat[y][x], with the first row at the top.
    std::vector<std::vector<double>> heat;
    std::string heat_label;
    /// One unit is as long on both axes.
    bool equal_scales = false;
    /// Small print in the corner, such as "simulated".
    std::string stamp;
    /// Of the plot with its axes, at five to a millimetre. The width is brought to a journal's one
    /// or two columns, and the key adds to the height.
    int width_px = 400;
    int height_px = 320;
};

/// An SVG document for each plot, as draw_figures() makes it.
std::vector<std::string> draw_plots(std::span<const Plot> plots);

/// The share of `values` in each of `bins` equal bins, as bars. Values outside the range are in no
/// bin.
Series histogram(Sample values, Interval range, int bins);

/// Of UTF-8 text.
std::size_t letter_count(std::string_view text);
/// For HTML and SVG, between tags or in an attribute.
std::string xml_escaped(std::string_view text);

}  // namespace looknext

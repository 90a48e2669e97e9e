#pragma once

#include "data/table.hpp"
#include "report/plot.hpp"

namespace looknext {

/// The widths of one and of two columns in many journals.
inline constexpr double one_column_mm = 85;
inline constexpr double two_columns_mm = 174;
/// In the coordinates of a figure's SVG, whose text is then 8 points high in print.
inline constexpr double px_per_mm = 5;

/// Plots in rows, on the same axes, under one title and one key.
struct Figure {
    std::string title;
    /// The first gives the axis titles and a row's height. Each one's title stands above it.
    std::vector<Plot> panels;
    /// 0 for what suits the panels.
    double width_mm = 0;
    double height_mm = 0;
    std::string stamp;
    /// Without columns, numbers_of() takes them from the panels.
    Table numbers;
};

Figure figure_of(Plot plot);

/// An SVG document for each, all from one gnuplot process. Equal figures give equal bytes.
std::vector<std::string> draw_figures(std::span<const Figure> figures);

/// What a figure shows, for its CSV file.
Table numbers_of(const Figure& figure);

}  // namespace looknext

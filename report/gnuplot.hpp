#pragma once

#include "report/plot.hpp"

/// The parts of a gnuplot script. Text is only ever shown, whatever characters it has.
namespace looknext::gnuplot {

inline constexpr std::size_t max_letters = 120;

/// A string literal, cut after max_letters.
std::string text_of(std::string_view text);

/// The ticks, range and guides of the axis 'x' or 'y'. Without ticks of its own, it gets about
/// `tick_count`.
std::string axis_script(const Axis& axis, char name, double tick_count, bool slanted);

/// The data of a plot, and the command that draws them.
std::string plot_script(const Plot& plot);

/// Draws one entry of a key, with its top left corner at these shares of the figure.
std::string key_script(const Series& series, double x, double y);

/// The SVG documents that a script writes, of which there must be `count`.
std::vector<std::string> run(const std::string& script, std::size_t count);

}  // namespace looknext::gnuplot

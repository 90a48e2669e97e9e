#include "report/figure.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "core/text.hpp"
#include "data/trial.hpp"
#include "report/gnuplot.hpp"

namespace looknext {
namespace {

constexpr double letter_px = 6.9;
constexpr double line_px = 18;
constexpr double gap_px = 20;
constexpr double key_sample_px = 56;

double width_px_of(std::string_view text) {
    return letter_px * static_cast<double>(std::min(letter_count(text), gnuplot::max_letters));
}

double widest_px(const Names& texts) {
    double most = 0;
    for (const std::string& text : texts) {
        most = std::max(most, std::min(width_px_of(text), 300.0));
    }
    return most;
}

Names wrapped(const std::string& text, double width_px) {
    Names lines;
    for (const std::string& word : text.empty() ? Names{} : split(text, ' ')) {
        if (lines.empty() || width_px_of(lines.back() + ' ' + word) > width_px) {
            lines.push_back(word);
        } else {
            lines.back() += ' ' + word;
        }
    }
    return lines;
}

// The axis of all panels. It leaves room beside the outermost values, and is never empty.
Axis fitted(const Figure& figure, Axis Plot::* which) {
    Axis axis = figure.panels[0].*which;
    Interval values{infinity, -infinity};
    bool has_bars = false;
    const auto include = [&](const std::vector<double>& numbers) {
        for (const double number : numbers) {
            if (std::isfinite(number) && (number > 0 || !axis.logarithmic)) {
                values = {std::min(values.low, number), std::max(values.high, number)};
            }
        }
    };
    for (const Plot& panel : figure.panels) {
        for (const Series& series : panel.series) {
            include(which == &Plot::x ? series.x : series.y);
            if (which == &Plot::y && !series.low.empty()) {
                include(series.low);
                include(series.high);
            }
            has_bars = has_bars || (which == &Plot::y && series.mark == Mark::bars);
        }
    }
    if (axis.range) {
        return axis;
    }
    if (axis.logarithmic) {
        axis.range = values.low > values.high ? Interval{1, 10}
                                              : Interval{values.low / 1.3, values.high * 1.3};
    } else if (!axis.categories.empty() || values.low > values.high) {
        axis.range = {-0.5, std::max(1.0, static_cast<double>(axis.categories.size())) - 0.5};
    } else {
        const double size = std::max(std::abs(values.low), std::abs(values.high));
        const double length = values.high - values.low;
        const double room = length > 1e-5 * size ? 0.06 * length : std::max(1.0, 0.01 * size);
        axis.range = {has_bars && values.low >= 0 ? 0 : values.low - room, values.high + room};
    }
    return axis;
}

// All lengths are in px, from the top left corner.
class Layout {
public:
    explicit Layout(Figure figure) : figure_(std::move(figure)) {
        for (Plot& panel : figure_.panels) {
            for (std::size_t i = 0; i < panel.series.size(); ++i) {
                Series& series = panel.series[i];
                series.color = series.color.value_or(static_cast<int>(i));
                if (!series.label.empty() &&
                    std::ranges::count(key_, series.label, &Series::label) == 0) {
                    key_.push_back(series);
                }
            }
        }
        x_ = fitted(figure_, &Plot::x);
        y_ = fitted(figure_, &Plot::y);
        choose_width();
        place_panels();
    }

    std::string script() const {
        std::string script = fmt::format(
            "reset\nset terminal svg size {:.0f},{:.0f} dynamic noenhanced font 'Arial,14' "
            "background 'white'\nset multiplot\n",
            width_, height_);
        for (std::size_t i = 0; i < figure_.panels.size(); ++i) {
            script += "reset\n" + (i == 0 ? titles() : "") + panel_script(i);
        }
        for (std::size_t i = 0; i < key_.size(); ++i) {
            script += gnuplot::key_script(key_[i], key_places_[i].x / width_,
                                          1 - key_places_[i].y / height_);
        }
        return script + "unset multiplot\nunset output\n";
    }

private:
    const Plot& first() const { return figure_.panels[0]; }

    // Entries follow each other like words. Returns where they end.
    double place_key(double top) {
        key_places_.clear();
        double left = infinity;
        for (const Series& entry : key_) {
            const double width = key_sample_px + width_px_of(entry.label);
            if (left + width > width_) {
                left = 0;
                top += line_px;
            }
            key_places_.push_back({left, top - line_px});
            left += width;
        }
        for (auto row = key_places_.begin(); row != key_places_.end();) {
            const auto end =
                std::ranges::upper_bound(row, key_places_.end(), row->y, {}, &PointPx::y);
            const double used = (end - 1)->x + key_sample_px +
                                width_px_of(key_[end - 1 - key_places_.begin()].label);
            for (; row != end; ++row) {
                row->x += std::clamp(width_ - used, 0.0, 50.0);
            }
        }
        return top;
    }

    void choose_width() {
        width_ = one_column_mm * px_per_mm;
        const bool crowded = figure_.panels.size() > 1 || first().width_px > 500 ||
                             place_key(0) > 6 * line_px ||
                             std::ranges::any_of(key_, [&](const Series& entry) {
                                 return key_sample_px + width_px_of(entry.label) > width_ + 30;
                             });
        width_ = std::round(px_per_mm * (figure_.width_mm > 0 ? figure_.width_mm
                                         : crowded            ? two_columns_mm
                                                              : one_column_mm));
        const auto count = static_cast<double>(figure_.panels.size());
        const double most = std::max(1.0, std::floor((width_ - 70) / (count > 12 ? 125 : 170)));
        rows_ = std::ceil(count / most);
        columns_ = static_cast<std::size_t>(std::ceil(count / rows_));
    }

    void place_panels() {
        title_ = wrapped(figure_.title, width_ - 10);
        top_ = place_key(4 + line_px * static_cast<double>(title_.size())) + 12;
        left_ = y_.categories.empty() ? 68 : widest_px(y_.categories) + 36;
        const double right = first().heat.empty() ? 14 : 95;
        const auto columns = static_cast<double>(columns_);
        const auto width_left = [&] {
            return (width_ - left_ - right + gap_px) / columns - gap_px;
        };
        const double category_px = widest_px(x_.categories);
        const double slot_px = width_left() / static_cast<double>(x_.categories.size());
        slanted_ = category_px + 6 > slot_px;
        left_ = slanted_ ? std::max(left_, 0.72 * category_px - slot_px / 2) : left_;
        panel_width_ = std::max(20.0, width_left());
        for (const Plot& panel : figure_.panels) {
            heading_ = std::max(heading_, line_px * static_cast<double>(heading_of(panel).size()));
        }
        ticks_ = 30 + (slanted_ ? 0.72 * category_px : 0);
        const double around = top_ + rows_ * (heading_ + ticks_) + 30;
        const double natural =
            first().equal_scales
                ? panel_width_ * std::clamp(length_of(y_) / length_of(x_), 0.5, 1.2)
                : std::min(first().height_px - 60.0, 1.25 * panel_width_ + 40);
        height_ = std::round(figure_.height_mm > 0 ? px_per_mm * figure_.height_mm
                                                   : around + rows_ * natural);
        // A height that leaves the panels no room is raised.
        height_ = std::max(height_, std::round(around + rows_ * 30));
        panel_height_ = (height_ - around) / rows_;
        if (first().equal_scales) {
            const double per_px =
                std::max(length_of(x_) / panel_width_, length_of(y_) / panel_height_);
            widen(x_, per_px * panel_width_);
            widen(y_, per_px * panel_height_);
        }
    }

    static double length_of(const Axis& axis) { return axis.range->high - axis.range->low; }
    static void widen(Axis& axis, double length) {
        const double more = (length - length_of(axis)) / 2;
        axis.range = {axis.range->low - more, axis.range->high + more};
    }

    Names heading_of(const Plot& panel) const {
        return wrapped(panel.title, panel_width_ + gap_px);
    }

    std::string label(const std::string& text, PointPx at, std::string_view look = "center") const {
        return text.empty()
                   ? ""
                   : fmt::format("set label {} at screen {:.5f},{:.5f} {}\n",
                                 gnuplot::text_of(text), at.x / width_, 1 - at.y / height_, look);
    }

    std::string lines_at(const Names& lines, PointPx at) const {
        std::string script;
        for (const std::string& line : lines) {
            script += label(line, at);
            at.y += line_px;
        }
        return script;
    }

    // A title that is too long for its axis gets smaller letters.
    static std::string font_for(const std::string& title, double room_px) {
        return fmt::format(" font ',{:.1f}'",
                           std::clamp(14 * room_px / width_px_of(title), 10.0, 14.0));
    }

    std::string titles() const {
        const double across = static_cast<double>(columns_) * (panel_width_ + gap_px) - gap_px;
        const PointPx middle{left_ + across / 2, (top_ + heading_ + height_ - 30 - ticks_) / 2};
        return lines_at(title_, {width_ / 2, 13}) +
               label(x_.label, {middle.x, height_ - 21},
                     "center" + font_for(x_.label, 2 * (width_ - middle.x))) +
               label(y_.label, {12, middle.y},
                     "center rotate by 90" +
                         font_for(y_.label, 2 * std::min(middle.y, height_ - middle.y))) +
               label(figure_.stamp, {width_ - 3, height_ - 8}, "right font ',11' tc rgb '#666666'");
    }

    std::string panel_script(std::size_t index) const {
        const std::size_t row = index / columns_;
        const double left = left_ + static_cast<double>(index % columns_) * (panel_width_ + gap_px);
        const double top =
            top_ + heading_ + static_cast<double>(row) * (heading_ + panel_height_ + ticks_);
        const Names heading = heading_of(figure_.panels[index]);
        return fmt::format(
                   "set lmargin at screen {:.5f}\nset rmargin at screen {:.5f}\n"
                   "set tmargin at screen {:.5f}\nset bmargin at screen {:.5f}\n",
                   left / width_, (left + panel_width_) / width_, 1 - top / height_,
                   1 - (top + panel_height_) / height_) +
               lines_at(heading, {left + panel_width_ / 2,
                                  top + 7 - line_px * static_cast<double>(heading.size())}) +
               gnuplot::axis_script(x_, 'x', std::max(3.0, panel_width_ / 42), slanted_) +
               gnuplot::axis_script(y_, 'y', std::max(3.5, panel_height_ / 30), false) +
               (index % columns_ == 0 ? "" : "set format y ''\n") +
               gnuplot::plot_script(figure_.panels[index]);
    }

    Figure figure_;
    Axis x_;
    Axis y_;
    std::vector<Series> key_;
    std::vector<PointPx> key_places_;
    Names title_;
    double width_ = 0;
    double height_ = 0;
    std::size_t columns_ = 1;
    double rows_ = 1;
    double left_ = 0;
    double top_ = 0;
    double panel_width_ = 0;
    double panel_height_ = 0;
    double heading_ = 0;  // above each row
    double ticks_ = 0;    // below each row
    bool slanted_ = false;
};

std::string category_at(const Axis& axis, double place) {
    const long index = std::lround(place);
    return index >= 0 && index < std::ssize(axis.categories) ? axis.categories[index] : "";
}

}  // namespace

Figure figure_of(Plot plot) {
    return {.title = std::exchange(plot.title, ""), .panels = {plot}, .stamp = plot.stamp};
}

std::vector<std::string> draw_figures(std::span<const Figure> figures) {
    std::string script;
    for (const Figure& figure : figures) {
        script += Layout(figure).script();
    }
    return figures.empty() ? Names{} : gnuplot::run(script, figures.size());
}

Table numbers_of(const Figure& figure) {
    if (!figure.numbers.columns().empty()) {
        return figure.numbers;
    }
    Table table({"panel", "series", "category", "x", "y", "low", "high"});
    for (const Plot& panel : figure.panels) {
        for (std::size_t y = 0; y < panel.heat.size(); ++y) {
            for (std::size_t x = 0; x < panel.heat[y].size(); ++x) {
                const auto column = static_cast<double>(x);
                table.add({panel.title, category_at(panel.y, static_cast<double>(y)),
                           category_at(panel.x, column), column, panel.heat[y][x], missing,
                           missing});
            }
        }
        for (const Series& series : panel.series) {
            for (std::size_t i = 0; i < series.x.size(); ++i) {
                const auto at = [&](const std::vector<double>& values) {
                    return i < values.size() ? values[i] : missing;
                };
                table.add({panel.title, series.name.empty() ? series.label : series.name,
                           category_at(panel.x, series.x[i]), series.x[i], at(series.y),
                           at(series.low), at(series.high)});
            }
        }
    }
    return table;
}

}  // namespace looknext

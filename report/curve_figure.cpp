#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "analysis/measures/time_course.hpp"
#include "analysis/measures/within_subjects.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/curves.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_series = 14;
constexpr std::size_t max_panels = 24;
constexpr std::size_t max_categories = 40;

// The distinct values that some of the axes have in all sources, in order.
std::vector<Levels> distinct_levels(std::span<const Curves> sources, const Names& axes,
                                    const Names& wanted) {
    std::set<Levels> by_key;
    for (const Curves& source : sources) {
        for (const SubjectValues& cell : source.cells) {
            by_key.insert(pick_levels(axes, cell.levels, wanted));
        }
    }
    std::vector<Levels> levels(by_key.begin(), by_key.end());
    std::ranges::sort(levels, levels_before);
    return levels;
}

std::size_t place_of_level(const Levels& levels, const std::string& level) {
    if (const std::size_t place = place_in(levels, level); place < levels.size()) {
        return place;
    }
    const auto found = LevelSet(levels).find(level, "a figure's curve of people");
    return found ? place_in(levels, *found) : levels.size();
}

// Each source's levels are spelled as in the sources before it.
std::vector<Curves> joined(std::span<const Curves> sources, std::size_t factors) {
    std::vector<Curves> all(sources.begin(), sources.end());
    for (std::size_t part = 0; part < factors; ++part) {
        LevelSet known;
        for (Curves& source : all) {
            const auto partners = known.join(levels_in(source, part), source.label);
            for (SubjectValues& cell : source.cells) {
                cell.levels[part] = partners.at(cell.levels[part]);
            }
        }
    }
    return all;
}

// The interval of each is that of its error bar.
std::vector<Estimate> estimates_of(const Curves& curves, const std::string& bars) {
    std::vector<Estimate> all = curves.smoothed;
    if (all.empty() && bars == "within") {
        all = within_subject_estimates(curves.cells).value_or(all);
    }
    if (all.empty()) {
        std::ranges::transform(curves.cells, std::back_inserter(all), &SubjectValues::estimate);
    }
    for (Estimate& one : all) {
        one.interval = bars == "sem"    ? Interval{one.mean - one.sem, one.mean + one.sem}
                       : bars == "none" ? Interval{missing, missing}
                                        : one.interval;
    }
    return all;
}

std::optional<Interval> interval_of(const std::vector<double>& ends) {
    return ends.size() == 2 ? std::optional(Interval{ends[0], ends[1]}) : std::nullopt;
}

class CurvePlotter {
public:
    CurvePlotter(const FigurePlan& plan, std::span<const Curves> sources, const Wording& wording,
                 Names& caption)
        : plan_(plan),
          wording_(wording),
          caption_(caption),
          axes_(concat(plan.by, {plan.x})),
          by_(plan.by),
          is_share_(measure_named(plan.measure).is_share) {
        std::erase_if(by_, [&](const std::string& name) { return holds(plan.panels, name); });
        groups_ = first_of(distinct_levels(sources, axes_, by_), max_series, "curves");
        panels_ = first_of(distinct_levels(sources, axes_, plan.panels), max_panels, "panels");
        panels_.resize(std::max(panels_.size(), 1UZ), Levels(plan.panels.size()));
        const FigureStyle& style = plan.style;
        Plot plot{
            .x = x_axis(distinct_levels(sources, axes_, {plan.x})),
            .y = {style.y_title.empty() ? measure_title(wording, plan.measure) : style.y_title,
                  interval_of(style.y_range)}};
        plot.height_px = panels_.size() > 4 ? 250 : plot.height_px;
        figure_ = {.title = plan.title,
                   .width_mm = style.width_mm,
                   .height_mm = style.height_mm,
                   .numbers = Table(concat(
                       concat(concat({"curve_of"}, plan.by), {plan.x.empty() ? "x" : plan.x}),
                       {"mean", "low", "high", "subjects"}))};
        for (const Levels& levels : panels_) {
            plot.title = plan.panels.empty()
                             ? ""
                             : capitalized(condition_text(wording, plan.panels, levels));
            figure_.panels.push_back(plot);
        }
        slots_ = groups_.size() * (sources.size() + (plan.references.empty() ? 0 : 1));
    }

    // With several groups, colour tells them apart and the marker tells the source.
    void add_source(const Curves& source, const std::string& bars, int index, bool named) {
        Series look{.mark = source.people && named ? Mark::dotted
                            : solid_taken_         ? Mark::dashed
                                                   : Mark::line,
                    .color = source.people && named ? Series::black : index,
                    .variant = dashed_count_,
                    .joined = numeric_};
        solid_taken_ = solid_taken_ || look.mark == Mark::line;
        dashed_count_ += look.mark == Mark::dashed ? 1 : 0;
        if (plan_.x == smooth_latency) {
            look.variant = look.mark == Mark::line     ? 0
                           : look.mark == Mark::dotted ? 1
                                                       : 2 + look.variant;
            look.mark = Mark::band;
        }
        const std::vector<Estimate> estimates = estimates_of(source, bars);
        Drawn drawn;
        for (std::size_t i = 0; i < source.cells.size(); ++i) {
            add_point(drawn, look, source.label, source.cells[i].levels, estimates[i]);
        }
        finish(std::move(drawn), look, named ? source.label : "");
        first_slot_ += groups_.size();
    }

    void add_references(const Curves& first) {
        for (const ReferenceCurve& reference : plan_.references) {
            const Series look{.mark = Mark::dotted, .color = Series::black, .joined = numeric_};
            const std::string label = reference.label.empty() ? "people" : reference.label;
            Levels series = series_named(reference, first);
            series.resize(plan_.by.size());
            const Levels xs = reference.levels();
            Drawn drawn;
            for (std::size_t i = 0; i < std::min(xs.size(), reference.mean.size()); ++i) {
                const double mean = reference.mean[i];
                const double sem = i < reference.sem.size() ? reference.sem[i] : missing;
                add_point(drawn, look, label, concat(series, {xs[i]}),
                          {0, mean, missing, sem, {mean - sem, mean + sem}}, true);
            }
            finish(std::move(drawn), look, label);
        }
    }

    Figure take() {
        std::vector<Series> key;
        for (std::size_t group = 0; !by_.empty() && group < groups_.size(); ++group) {
            key.push_back({.label = condition_text(wording_, by_, groups_[group]),
                           .mark = plan_.x == smooth_latency ? Mark::curve : Mark::line,
                           .color = static_cast<int>(group),
                           .joined = numeric_});
        }
        Plot& first = figure_.panels[0];
        first.series.append_range(key);
        first.series.append_range(source_key_);
        // A share's axis starts at 0, and ends at the next fifth above its values.
        if (is_share_ && !first.y.range) {
            const double top = std::ceil(5 * highest_) / 5;
            first.y.range = {-0.03 * top, 1.03 * top};
        }
        if (outside_ > 0) {
            caption_.push_back(
                fmt::format("Outside the axes, and not drawn: {}.", count_of(outside_, "point")));
        }
        return std::move(figure_);
    }

private:
    /// By panel and group.
    using Drawn = std::map<std::pair<std::size_t, std::size_t>, Series>;

    std::vector<Levels> first_of(std::vector<Levels> all, std::size_t most, std::string_view what) {
        if (all.size() > most) {
            caption_.push_back(fmt::format("{} of {} {} are drawn.", most, all.size(), what));
            all.resize(most);
        }
        return all;
    }

    Axis x_axis(std::vector<Levels> levels) {
        numeric_ = std::ranges::all_of(
            levels, [](const Levels& x) { return parse_number(x[0]).has_value(); });
        if (!numeric_) {
            levels = first_of(std::move(levels), max_categories, "categories");
        }
        const FigureStyle& style = plan_.style;
        Axis axis{
            style.x_title.empty() ? factor_title(wording_, plan_.x, plan_.measure) : style.x_title,
            interval_of(style.x_range)};
        for (const Levels& x : levels) {
            xs_.push_back(x[0]);
        }
        // A few numbers that have names are categories.
        numeric_ = numeric_ && (xs_.size() > max_categories || !wording_.levels.contains(plan_.x));
        const bool has_ticks = numeric_ && plan_.x != smooth_latency && evenly_spread();
        for (const std::string& x : xs_) {
            if (!numeric_) {
                axis.categories.push_back(level_name(wording_, plan_.x, x));
            } else if (has_ticks) {
                axis.ticks.push_back(*parse_number(x));
            }
        }
        return axis;
    }

    bool evenly_spread() const {
        double least_step = infinity;
        for (std::size_t i = 1; i < xs_.size(); ++i) {
            least_step = std::min(least_step, *parse_number(xs_[i]) - *parse_number(xs_[i - 1]));
        }
        std::size_t letters = 1;
        for (const std::string& x : xs_) {
            letters = std::max(letters, x.size() + 1);
        }
        return !xs_.empty() && (*parse_number(xs_.back()) - *parse_number(xs_.front())) *
                                       static_cast<double>(letters) <=
                                   (panels_.size() > 2 ? 26 : 44) * least_step;
    }

    // People's curve may belong to no group, and is then black; or to no panel, and is in all.
    void add_point(Drawn& drawn, const Series& look, const std::string& source,
                   const Levels& levels, const Estimate& estimate, bool is_reference = false) {
        figure_.numbers.add(concat({source}, levels), {estimate.mean, estimate.interval.low,
                                                       estimate.interval.high, estimate.count});
        const std::size_t group = place_in(groups_, pick_levels(axes_, levels, by_));
        const std::size_t own_panel = place_in(panels_, pick_levels(axes_, levels, plan_.panels));
        const std::optional<double> x = place_of(levels.back(), group);
        if (!x || (group == groups_.size() && !is_reference)) {
            return;
        }
        const Interval limits = is_share_ ? Interval{0, 1} : Interval{-infinity, infinity};
        for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
            if (panel == own_panel || (is_reference && own_panel == panels_.size())) {
                Series& series = drawn.try_emplace({panel, group}, look).first->second;
                series.color =
                    !by_.empty() && group < groups_.size() ? static_cast<int>(group) : look.color;
                series.x.push_back(*x);
                series.y.push_back(estimate.mean);
                series.low.push_back(std::max(estimate.interval.low, limits.low));
                series.high.push_back(std::min(estimate.interval.high, limits.high));
                highest_ = std::max({highest_, estimate.mean, series.high.back()});
                outside_ += lies_outside(*x, plan_.style.x_range) ||
                                    lies_outside(estimate.mean, plan_.style.y_range)
                                ? 1
                                : 0;
            }
        }
    }

    static bool lies_outside(double value, const std::vector<double>& range) {
        return range.size() == 2 && (value < range[0] || value > range[1]);
    }

    std::optional<double> place_of(const std::string& x, std::size_t group) const {
        if (numeric_) {
            return parse_number(x);
        }
        const std::size_t place = place_of_level(xs_, x);
        // Series stand side by side at a category.
        const auto slots = static_cast<double>(slots_);
        const auto slot = static_cast<double>(first_slot_ + (group < groups_.size() ? group : 0));
        return place < xs_.size()
                   ? std::optional(static_cast<double>(place) +
                                   std::min(0.12, 0.7 / slots) * (slot - (slots - 1) / 2))
                   : std::nullopt;
    }

    void finish(Drawn drawn, Series look, const std::string& label) {
        for (auto& [place, series] : drawn) {
            figure_.panels[place.first].series.push_back(std::move(series));
        }
        if (!drawn.empty() && !label.empty() &&
            std::ranges::count(source_key_, label, &Series::label) == 0) {
            look.label = label;
            look.color = by_.empty() ? look.color : Series::black;
            source_key_.push_back(std::move(look));
        }
    }

    const FigurePlan& plan_;
    const Wording& wording_;
    Names& caption_;
    Names axes_;
    Names by_;  // without the factors of the panels
    bool is_share_;
    std::vector<Levels> groups_;
    std::vector<Levels> panels_;
    Levels xs_;
    bool numeric_ = false;
    Figure figure_;
    std::vector<Series> source_key_;
    std::size_t slots_ = 0;
    std::size_t first_slot_ = 0;
    bool solid_taken_ = false;
    int dashed_count_ = 0;
    double highest_ = 0.1;
    std::size_t outside_ = 0;
};

bool has_groups(const Curves& curves) {
    return std::ranges::any_of(curves.cells, [&](const SubjectValues& cell) {
        return std::ranges::none_of(cell.subjects, [&](std::uint32_t subject) {
            return std::ranges::binary_search(curves.cells[0].subjects, subject);
        });
    });
}

std::string describe_bars(const std::string& bars, double kernel_sd_ms) {
    const std::string means =
        kernel_sd_ms > 0
            ? fmt::format(
                  "Weighted means over subjects, smoothed by a Gaussian with an SD of {} ms",
                  kernel_sd_ms)
            : "Means over subjects";
    return means + (bars == "within"    ? ", with 95% within-subject intervals (Cousineau–Morey)."
                    : bars == "between" ? ", with 95% confidence intervals."
                    : bars == "sem"     ? ", ± SEM."
                                        : ".");
}

}  // namespace

Figure curve_figure(const FigurePlan& plan, std::span<const Curves> given, const Wording& wording,
                    Names& caption) {
    const std::vector<Curves> sources = joined(given, plan.by.size() + 1);
    const std::string bars = error_bars_for(plan, sources);
    caption.push_back(describe_bars(bars, sources[0].kernel_sd_ms));
    if (bars == "within" && has_groups(sources[0])) {
        caption.emplace_back("They do not serve to compare groups.");
    }
    CurvePlotter plotter(plan, sources, wording, caption);
    int index = 0;
    for (const Curves& source : sources) {
        plotter.add_source(source, bars, index, sources.size() > 1 || !plan.references.empty());
        index += source.people ? 0 : 1;
    }
    plotter.add_references(sources.front());
    return plotter.take();
}

Plot curve_plot(FigurePlan plan, std::span<const Curves> sources) {
    plan.panels.clear();
    plan.style.error_bars = "between";
    Names caption;
    Plot plot = std::move(curve_figure(plan, sources, {}, caption).panels[0]);
    plot.title = join(concat({plan.title}, {caption.begin() + 1, caption.end()}), " ");
    return plot;
}

}  // namespace looknext

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "analysis/measures/hits.hpp"
#include "analysis/measures/scoring.hpp"
#include "core/text.hpp"
#include "report/galleries.hpp"
#include "report/wording.hpp"

// The galleries of landings: a panel for each condition.

namespace looknext {
namespace {

constexpr std::size_t landings_per_panel = 400;
constexpr std::size_t landings_in_all = 2700;
constexpr std::size_t max_outlines = 30;

/// About the fixation point, so that the target lies to its right and a lone other item above.
class Turn {
public:
    /// Leaves everything where it is.
    Turn() = default;

    /// Unset unless the scene has one target or, with none, one or two items.
    static std::optional<Turn> of(const Scene* scene) {
        const Items items = scored_items(scene);
        const auto targets = std::ranges::count_if(items, is_target);
        if (items.empty() || (targets != 1 && items.size() > 2)) {
            return std::nullopt;
        }
        const Item* lead = targets == 1 ? *std::ranges::find_if(items, is_target) : items[0];
        Turn turn;
        turn.origin_ = home_position(scene);
        turn.angle_deg_ =
            lead->position == turn.origin_ ? 0 : direction_deg(lead->position - turn.origin_);
        if (items.size() == 2 && turn(items[lead == items[0] ? 1 : 0]->position).y < -1e-4) {
            turn.up_ = -1;
        }
        return turn;
    }

    PointDeg operator()(PointDeg place) const {
        const PointDeg axis = polar(1, angle_deg_);
        const PointDeg from = place - origin_;
        return {axis.x * from.x + axis.y * from.y, up_ * (axis.x * from.y - axis.y * from.x)};
    }
    bool operator==(const Turn&) const = default;

private:
    PointDeg origin_;
    double angle_deg_ = 0;
    double up_ = 1;
};

// The places where the sampled trials have items. If those are too many to mean anything, the
// targets' alone, or none.
std::vector<Series> item_outlines(const std::vector<Trial>& samples, bool turned) {
    std::array<std::set<std::array<double, 3>>, 2> places;
    for (const Trial& trial : samples) {
        const Turn turn = turned ? Turn::of(trial.scene.get()).value_or(Turn()) : Turn();
        for (const Item* item : scored_items(trial.scene.get())) {
            const PointDeg place = turn(item->position);
            places.at(is_target(item) ? 1 : 0)
                .insert({rounded(place.x, 3), rounded(place.y, 3), item->look.size_deg / 2});
        }
    }
    std::vector<Series> outlines{
        {.mark = Mark::circles, .color = Series::black, .name = "other item"},
        {.mark = Mark::circles, .color = 1, .name = "target"}};
    for (std::size_t kind = 0; kind < places.size(); ++kind) {
        for (const auto& [x, y, radius] : places.at(kind)) {
            outlines[kind].x.push_back(x);
            outlines[kind].y.push_back(y);
            outlines[kind].high.push_back(radius);
        }
    }
    std::erase_if(outlines, [&](const Series& series) {
        return series.x.empty() || series.x.size() > max_outlines ||
               places[1].size() > max_outlines;
    });
    return outlines;
}

// Of the items and all but stray landings, with a margin.
Interval extent_of(const Figure& figure, std::vector<double> Series::* coordinate) {
    Interval range{infinity, -infinity};
    for (const Plot& plot : figure.panels) {
        for (const Series& series : plot.series) {
            std::vector<double> values = series.*coordinate;
            const double stray = series.mark == Mark::cloud ? 0.01 : 0;
            const double radius = series.high.empty() ? 0 : std::ranges::max(series.high);
            range.low = std::min(range.low, quantile_of(values, stray) - radius);
            range.high = std::max(range.high, quantile_of(values, 1 - stray) + radius);
        }
    }
    const double margin = 0.5 + 0.04 * (range.high - range.low);
    return {range.low - margin, range.high + margin};
}

std::size_t landings_for(std::size_t panels) {
    return std::min(landings_per_panel, landings_in_all / panels);
}

void add_landing(Series& cloud, PointDeg landing) {
    if (is_known(landing)) {
        cloud.x.push_back(landing.x);
        cloud.y.push_back(landing.y);
    }
}

}  // namespace

std::string Galleries::title_of(const Condition& condition) const {
    return levels_text(info_.report.wording, info_.conditions, condition.group.levels);
}

Figure Galleries::blank_figure() const {
    Names nouns;
    for (const std::string& factor : info_.conditions) {
        nouns.push_back(factor_noun(info_.report.wording, factor));
    }
    return {.title = nouns.empty() ? "" : "By " + listed(nouns), .stamp = stamp_};
}

void Galleries::add_landings(Page& page) const {
    const auto has_landed = [](const Record* trial) {
        return is_known({trial->landing_x_deg, trial->landing_y_deg}) ||
               !std::isnan(trial->pair_position);
    };
    if (std::ranges::any_of(conditions_, [&](const Condition& condition) {
            return std::ranges::any_of(condition.group.trials, has_landed);
        })) {
        page.heading("Landings");
        add_pair_histograms(page);
        add_clouds(page);
    }
}

void Galleries::add_pair_histograms(Page& page) const {
    constexpr Interval range{-1, 2};
    const Measure position = measure_named("pair_position");
    Figure figure = blank_figure();
    for (const Condition& condition : conditions_) {
        if (const auto values = trial_values(position, condition.group.trials); !values.empty()) {
            figure.panels.push_back(
                {.title = title_of(condition),
                 .x = {.label = measure_title(info_.report.wording, position.name),
                       .range = range,
                       .guides = {0.25, 0.75}},
                 .y = {.label = "Share of trials"},
                 .series = {histogram(values, range, 36)},
                 .height_px = conditions_.size() > 4 ? 180 : 260});
        }
    }
    if (!figure.panels.empty()) {
        page.figure("landings along the pair", std::move(figure),
                    {"All subjects' trials. Landings between the dashed lines count as averaging." +
                     selection_});
    }
}

// Unasked, only where the target's direction varies within a condition, and not on a photograph.
bool Galleries::turns_landings() const {
    bool varies = false;
    bool any = false;
    for (const Condition& condition : conditions_) {
        std::optional<Turn> first;
        for (const Trial& trial : condition.samples) {
            if (const auto turn = Turn::of(trial.scene.get())) {
                first = first.value_or(*turn);
                varies = varies || (turn != first && !trial.scene->backdrop);
                any = true;
            }
        }
    }
    return info_.report.landings.empty() ? varies : any && info_.report.landings == "target";
}

// Only the trials that are drawn have their scenes read.
std::vector<Series> Galleries::turned_clouds() const {
    std::vector<Series> clouds(conditions_.size());
    std::vector<std::size_t> seen(conditions_.size());
    std::vector<std::vector<std::size_t>> chosen;
    for (const Condition& condition : conditions_) {
        chosen.push_back(
            spread_over(condition.group.trials.size(), landings_for(conditions_.size())));
    }
    const auto reader = source_.read(TrialSource::Gaze::skip);
    while (std::optional<Trial> trial = reader->next()) {
        const std::size_t place = condition_of(*trial);
        if (place < clouds.size() && std::ranges::binary_search(chosen[place], seen[place]++)) {
            trial->scene = reader->scene();
            if (const auto turn = Turn::of(trial->scene.get())) {
                const TrialScore score = score_of(*reader, *trial, info_.rules);
                add_landing(clouds[place], (*turn)({score.landing_x_deg, score.landing_y_deg}));
            }
        }
    }
    return clouds;
}

void Galleries::add_clouds(Page& page) const {
    const bool turned = turns_landings();
    std::vector<Series> clouds = turned ? turned_clouds() : std::vector<Series>(conditions_.size());
    Figure figure = blank_figure();
    Names without;
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
        const std::vector<const Record*>& trials = conditions_[i].group.trials;
        for (const std::size_t n :
             spread_over(turned ? 0 : trials.size(), landings_for(conditions_.size()))) {
            add_landing(clouds[i], {trials[n]->landing_x_deg, trials[n]->landing_y_deg});
        }
        if (clouds[i].x.empty()) {
            without.push_back(title_of(conditions_[i]));
            continue;
        }
        Plot& plot = figure.panels.emplace_back(
            Plot{.title = title_of(conditions_[i]),
                 .x = {.label = turned ? "Along the target's axis (°)" : "Horizontal position (°)",
                       .guides = {0}},
                 .y = {.label = turned ? "Across it (°)" : "Vertical position (°)", .guides = {0}},
                 .series = {{.mark = Mark::cloud,
                             .x = clouds[i].x,
                             .y = clouds[i].y,
                             .color = 0,
                             .name = "landing"}},
                 .equal_scales = true});
        plot.series.append_range(item_outlines(conditions_[i].samples, turned));
    }
    if (figure.panels.empty()) {
        return;
    }
    figure.panels[0].x.range = extent_of(figure, &Series::x);
    figure.panels[0].y.range = extent_of(figure, &Series::y);
    page.figure(
        "landings", std::move(figure),
        {fmt::format(
             "Where the primary saccade landed, in up to {} trials a panel from all subjects. "
             "Circles mark items that have a few fixed places: orange for targets, black for the "
             "others.{}",
             landings_for(conditions_.size()), selection_),
         turned ? "Each trial is turned about the fixation point until its target (without one, "
                  "item 1) lies to the "
                  "right, and mirrored to put the other item of a pair above."
                : "",
         without.empty() ? "" : "No landing to draw: " + join(without, "; ") + '.'});
}

}  // namespace looknext

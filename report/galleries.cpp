#include "report/galleries.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/display_figure.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_conditions = 18;
constexpr std::size_t max_display_figures = 4;
constexpr std::size_t samples_per_condition = 24;

}  // namespace

Galleries::Galleries(const TrialSource& source, const MeasureTable& table)
    : source_(source), info_(table.info()), stamp_(info_.simulated ? "simulated" : "") {
    std::vector<TrialGroup> groups = table.groups(info_.conditions);
    std::size_t wanted = 0;
    for (const std::size_t i : spread_over(groups.size(), max_conditions)) {
        places_[groups[i].levels] = conditions_.size();
        wanted += std::min(samples_per_condition, groups[i].trials.size());
        conditions_.push_back({std::move(groups[i]), {}});
    }
    if (groups.size() > conditions_.size()) {
        selection_ =
            fmt::format(" {} of the {} conditions are shown.", conditions_.size(), groups.size());
    }
    const auto reader = source.read();
    for (std::optional<Trial> trial; wanted > 0 && (trial = reader->next());) {
        const std::size_t place = condition_of(*trial);
        if (place < conditions_.size() &&
            conditions_[place].samples.size() < samples_per_condition) {
            trial->scene = reader->scene();
            conditions_[place].samples.push_back(std::move(*trial));
            --wanted;
        }
    }
}

std::size_t Galleries::condition_of(const Trial& trial) const {
    const auto found = places_.find(pick_levels(info_.factors, trial.factors, info_.conditions));
    return found == places_.end() ? conditions_.size() : found->second;
}

void Galleries::add_display(Page& page, std::string_view kind, const Condition& condition,
                            std::span<const std::vector<Fixation>> scanpaths,
                            const std::string& caption) const {
    const std::string name = fmt::format(
        "{} {}", kind, levels_text({}, Names(info_.conditions.size()), condition.group.levels));
    const std::string_view stamp = scanpaths.empty() ? std::string_view() : stamp_;
    const Scene blank{.screen = info_.screen};
    const Scene* scene = condition.samples[0].scene.get();
    add_display_figure(page, name, info_, scene != nullptr ? *scene : blank, scanpaths, stamp,
                       {capitalized(condition_text(info_.report.wording, info_.conditions,
                                                   condition.group.levels)),
                        caption});
}

void Galleries::add_displays(Page& page) const {
    bool headed = false;
    for (const std::size_t i : spread_over(conditions_.size(), max_display_figures)) {
        const Condition& condition = conditions_[i];
        if (!condition.samples[0].scene) {
            continue;
        }
        if (!std::exchange(headed, true)) {
            page.heading("Displays");
            page.paragraph("The first trial of some conditions.");
        }
        add_display(page, "display", condition, {}, "");
    }
}

void Galleries::add_scanpaths(Page& page) const {
    bool headed = false;
    for (const std::size_t i : spread_over(conditions_.size(), max_display_figures)) {
        const Condition& condition = conditions_[i];
        const Trial& trial = condition.samples[0];
        const auto known = std::ranges::count_if(trial.fixations, is_known, &Fixation::position);
        if (known < 2 || !(trial.scene || info_.screen_known)) {
            continue;
        }
        if (!std::exchange(headed, true)) {
            page.heading("Scanpaths");
            page.paragraph(
                "The first trial of some conditions. Fixations are numbered from the "
                "start (0), and longer ones have larger circles.");
        }
        add_display(page, "scanpath", condition, {&trial.fixations, 1},
                    fmt::format("Subject {}, trial {}: {}", trial.subject, trial.number,
                                outcome_names()[static_cast<std::size_t>(trial.outcome)]));
    }
}

}  // namespace looknext

#include "analysis/effects.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/core.h>

#include "analysis/parallel.hpp"
#include "analysis/statistics/factorial.hpp"
#include "analysis/summary.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_measures = 6;
constexpr std::size_t max_interactions = 6;
constexpr std::size_t max_interaction_order = 3;
constexpr std::size_t max_levels_in_pairs = 5;
constexpr std::size_t max_contrasted_levels = 12;

class FollowUp {
public:
    FollowUp(const Factorial& model, Effects& effects) : model_(model), effects_(effects) {}

    Effect described(AnovaEffect test, const Factorial::At& at) {
        Effect effect{.at = condition_of(at)};
        for (const std::size_t factor : test.factors) {
            effect.factors.push_back(model_.factors()[factor].name);
        }
        if (test.factors.size() == 1) {
            add_levels(test.factors[0], at, effect);
        }
        effect.test = std::move(test);
        return effect;
    }

    void add_simple_effects(const std::vector<std::size_t>& term) {
        for (const std::size_t factor : term) {
            std::vector<Factorial::At> places{{}};
            for (const std::size_t other : term) {
                if (other != factor) {
                    places = crossed(places, other);
                }
            }
            for (std::size_t i = 0; places.size() <= max_contrasted_levels && i < places.size();
                 ++i) {
                if (auto test = model_.effect({&factor, 1}, places[i])) {
                    effects_.simple.push_back(described(std::move(*test), places[i]));
                }
            }
        }
    }

private:
    std::vector<std::size_t> ordered_levels(std::size_t factor) const {
        const auto& levels = model_.factors()[factor].part_levels;
        std::vector<std::size_t> order(levels.size());
        std::ranges::iota(order, 0UZ);
        std::ranges::sort(order, levels_before, [&](std::size_t level) { return levels[level]; });
        return order;
    }

    std::vector<Factorial::At> crossed(const std::vector<Factorial::At>& places,
                                       std::size_t factor) const {
        std::vector<Factorial::At> all;
        for (const Factorial::At& place : places) {
            for (const std::size_t level : ordered_levels(factor)) {
                all.emplace_back(place)[factor] = level;
            }
        }
        return all;
    }

    Condition condition_of(const Factorial::At& at) const {
        Condition condition;
        for (const auto& [factor, level] : at) {
            condition.factors.append_range(model_.factors()[factor].parts);
            condition.levels.append_range(model_.factors()[factor].part_levels[level]);
        }
        return condition;
    }

    // All pairs of a few levels, and each of more against the one before.
    void add_levels(std::size_t factor, const Factorial::At& at, Effect& effect) {
        const std::vector<Factorial::At> places = crossed({at}, factor);
        for (const Factorial::At& place : places) {
            effect.means.emplace_back(condition_of({{factor, place.at(factor)}}),
                                      model_.contrast(place).difference);
        }
        const std::size_t first = effects_.contrasts.size();
        std::vector<double> p;
        for (std::size_t b = 0; places.size() <= max_contrasted_levels && b < places.size(); ++b) {
            for (std::size_t a = b + 1;
                 a < places.size() && (a == b + 1 || places.size() <= max_levels_in_pairs); ++a) {
                const TTest test = model_.contrast(places[a], places[b]);
                effects_.contrasts.push_back(
                    {effect.means[a].first, effect.means[b].first, effect.at, test});
                p.push_back(test.p());
            }
        }
        const std::vector<double> adjusted = holm_adjusted(p);
        for (std::size_t i = 0; i < adjusted.size(); ++i) {
            effects_.contrasts[first + i].holm_p = adjusted[i];
        }
    }

    const Factorial& model_;
    Effects& effects_;
};

std::string obstacle_to(const Factorial& model, const Anova& result) {
    return model.factors().empty() ? "it has a value in one condition only"
           : result.subjects + result.incomplete_subjects == 0
               ? fmt::format("there are more than {} conditions", max_anova_cells)
           : result.incomplete_subjects > 0
               ? fmt::format("{} of {} subjects lack a value in some condition",
                             result.incomplete_subjects,
                             result.subjects + result.incomplete_subjects)
               : "there are too few subjects, or they do not differ";
}

std::string text_of(const Condition& at) {
    return at.factors.empty() ? "" : typed_levels(at.factors, at.levels);
}

}  // namespace

Effects effects_in(std::string measure, const Names& factors,
                   std::span<const SubjectValues> cells) {
    std::vector<AnovaValue> observations;
    for (const SubjectValues& cell : cells) {
        for (std::size_t i = 0; i < cell.values.size(); ++i) {
            observations.push_back({cell.subjects[i], cell.levels, cell.values[i]});
        }
    }
    const Factorial model(factors, observations);
    Anova result = model.anova();
    Effects effects{.measure = std::move(measure),
                    .subjects = result.subjects,
                    .incomplete_subjects = result.incomplete_subjects,
                    .obstacle = result.effects.empty() ? obstacle_to(model, result) : ""};
    for (const Factorial::Factor& factor : model.factors()) {
        (factor.within ? effects.within : effects.between).append_range(factor.parts);
    }
    std::ranges::stable_sort(result.effects, {},
                             [](const AnovaEffect& effect) { return effect.factors.size(); });
    FollowUp follow_up(model, effects);
    std::vector<AnovaEffect> interactions;
    for (const AnovaEffect& test : result.effects) {
        if (effects.anova.emplace_back(follow_up.described(test, {})).is_significant() &&
            test.factors.size() > 1 && test.factors.size() <= max_interaction_order) {
            interactions.push_back(test);
        }
    }
    std::ranges::stable_sort(interactions, std::greater{}, &AnovaEffect::sum_of_squares);
    for (const AnovaEffect& interaction : interactions | std::views::take(max_interactions)) {
        follow_up.add_simple_effects(interaction.factors);
    }
    return effects;
}

std::vector<Effects> effects_in(const MeasureTable& table) {
    Names names = table.info().report.tests;
    if (names.empty()) {
        for (const FigurePlan& plan : table.info().report.figures) {
            if (measure_named(plan.measure).is_slope()) {
                add_once(names, plan.measure);
            }
        }
        Names main;
        for (const Measure& measure : main_measures(table) | std::views::take(max_measures)) {
            main.push_back(measure.name);
        }
        names = concat(main, names);
    }
    std::vector<Effects> all(names.size());
    for_each_index(all.size(), [&](std::size_t i) {
        const Names factors = table.conditions_for(measure_named(names[i]));
        const std::vector<SubjectValues> cells = table.measure(names[i], factors);
        all[i] = cells.empty() ? Effects{.measure = names[i], .obstacle = "no trial has it"}
                               : effects_in(names[i], factors, cells);
    });
    return all;
}

Table anova_table(std::span<const Effects> all) {
    Table table({"measure", "effect", "at", "subjects", "f", "df", "error_df", "p", "gg_epsilon",
                 "gg_p", "hf_epsilon", "hf_p", "partial_eta_squared", "generalized_eta_squared"});
    for (const Effects& effects : all) {
        for (const auto* list : {&effects.anova, &effects.simple}) {
            for (const Effect& effect : *list) {
                const AnovaEffect& test = effect.test;
                table.add({effects.measure, test.name, text_of(effect.at), effects.subjects, test.f,
                           test.df, test.error_df, test.p, test.greenhouse_geisser_epsilon,
                           test.greenhouse_geisser_p, test.huynh_feldt_epsilon, test.huynh_feldt_p,
                           test.partial_eta_squared,
                           list == &effects.anova ? test.generalized_eta_squared : missing});
            }
        }
    }
    return table;
}

Table contrast_table(std::span<const Effects> all) {
    Table table({"measure", "factor", "level", "against", "at", "difference", "se", "ci_low",
                 "ci_high", "t", "df", "p", "holm_p", "cohens_d"});
    for (const Effects& effects : all) {
        for (const auto& [level, against, at, test, holm_p] : effects.contrasts) {
            table.add({effects.measure, join(level.factors, " + "), join(level.levels, ", "),
                       join(against.levels, ", "), text_of(at), test.difference,
                       test.standard_error, test.interval().low, test.interval().high, test.t(),
                       test.df, test.p(), holm_p, test.effect_size});
        }
    }
    return table;
}

}  // namespace looknext

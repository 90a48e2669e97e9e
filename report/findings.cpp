#include "report/findings.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_findings = 3;
constexpr std::size_t max_means = 6;
constexpr std::size_t max_sentences = 15;
constexpr std::size_t max_rows = 40;

// What cannot exceed 1 has no zero in front.
std::string share_text(double value, int decimals) {
    const std::string text = std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
    return text.starts_with("0.") ? text.substr(1) : text;
}

std::string two_decimals(double value) {
    return std::isfinite(value) ? fmt::format("{:.2f}", value) : "-";
}

std::string p_text(double p) {
    return p < 0.001 ? "< .001" : p > 0.999 ? "> .999" : share_text(p, 3);
}

std::string df_text(const AnovaEffect& test) {
    const auto one = [&](double df) {
        return fmt::format("{:.{}f}", df * test.greenhouse_geisser_epsilon,
                           test.greenhouse_geisser_epsilon < 1 ? 2 : 0);
    };
    return one(test.df) + ", " + one(test.error_df);
}

// Factors that are not crossed make one, whose name has plus signs.
Names nouns_of(const Names& factors, const Wording& wording) {
    Names nouns;
    for (const std::string& factor : factors) {
        Names parts;
        for (const auto part : std::views::split(factor, std::string_view(" + "))) {
            parts.push_back(factor_noun(wording, std::string(part.begin(), part.end())));
        }
        nouns.push_back(join(parts, " with "));
    }
    return nouns;
}

std::string text_of(const Condition& at, const Wording& wording) {
    return at.factors.empty() ? "" : condition_text(wording, at.factors, at.levels);
}

// Of many levels, the lowest and the highest.
std::string means_text(const Effect& effect, const Wording& wording) {
    using Mean = std::pair<Condition, double>;
    const auto text_for = [&](const Mean& mean) {
        const auto& [factors, levels] = mean.first;
        const std::string name = levels_text(wording, factors, levels);
        return brief_number(mean.second) +
               (factors.size() > 1 ? " for [" + text_of(mean.first, wording) + ']'
                                   : (parse_number(levels[0]) ? " at " : " for ") + name);
    };
    if (effect.means.size() > max_means) {
        const auto [lowest, highest] = std::ranges::minmax(effect.means, {}, &Mean::second);
        return fmt::format(" (means from {} to {})", text_for(lowest), text_for(highest));
    }
    return " (M = " +
           listed(effect.means | std::views::transform(text_for) | std::ranges::to<Names>()) + ')';
}

std::string sentence_on(const Effect& effect, const std::string& measure, const Wording& wording) {
    const std::string factors = listed(nouns_of(effect.factors, wording));
    const bool interacts = effect.factors.size() > 1;
    if (!effect.is_significant()) {
        return fmt::format("The {} of {} was not significant, {}.",
                           interacts ? "interaction" : "effect", factors, apa_text(effect.test));
    }
    return interacts
               ? fmt::format("{} interacted, {}.", capitalized(factors), apa_text(effect.test))
               : fmt::format("{} depended on {}, {}{}.", measure, factors, apa_text(effect.test),
                             means_text(effect, wording));
}

// Of the first factor of the largest interaction.
std::string sentence_on_simple(const std::vector<Effect>& simple, const Wording& wording) {
    Names parts;
    for (const Effect& effect : simple) {
        if (effect.factors != simple[0].factors || effect.at.factors != simple[0].at.factors) {
            break;
        }
        parts.push_back(fmt::format("{}significant for {}, {}",
                                    effect.is_significant() ? "" : "not ",
                                    text_of(effect.at, wording), apa_text(effect.test)));
    }
    return fmt::format("The simple effect of {} was {}.", nouns_of(simple[0].factors, wording)[0],
                       join(parts, "; "));
}

Table anova_rows(const std::vector<Effect>& effects, const Wording& wording) {
    const Names columns{"Effect", "At", "df", "F", "p", "ηp²", "ηG²", "ε"};
    Table table(columns);
    for (const Effect& effect : effects) {
        const AnovaEffect& test = effect.test;
        table.add({join(nouns_of(effect.factors, wording), " × "), text_of(effect.at, wording),
                   df_text(test), two_decimals(test.f), p_text(test.greenhouse_geisser_p),
                   share_text(test.partial_eta_squared, 2),
                   effect.at.factors.empty() ? share_text(test.generalized_eta_squared, 3) : "",
                   test.greenhouse_geisser_epsilon < 1
                       ? share_text(test.greenhouse_geisser_epsilon, 2)
                       : ""});
    }
    return readable(table, max_rows, columns);
}

Table contrast_rows(const Effects& effects, const Wording& wording, bool simple) {
    const Names columns{"Factor", "Contrast", "At",       "Difference", "95% CI",
                        "t",      "df",       "p (Holm)", "d"};
    Table table(columns);
    for (const auto& [level, against, at, test, holm_p] : effects.contrasts) {
        if (at.factors.empty() != simple) {
            table.add({join(nouns_of(level.factors, wording), " with "),
                       levels_text(wording, level.factors, level.levels) + " − " +
                           levels_text(wording, against.factors, against.levels),
                       text_of(at, wording), test.difference,
                       fmt::format("[{}, {}]", brief_number(test.interval().low),
                                   brief_number(test.interval().high)),
                       two_decimals(test.t()), test.df, p_text(holm_p),
                       two_decimals(test.effect_size)});
        }
    }
    return table.empty() ? table : readable(table, max_rows, columns);
}

}  // namespace

std::string apa_text(const AnovaEffect& test) {
    const std::string p = p_text(test.greenhouse_geisser_p);
    return fmt::format("F({}) = {:.2f}, p {}{}, ηp² = {}", df_text(test), test.f,
                       p.starts_with('.') ? "= " : "", p, share_text(test.partial_eta_squared, 2));
}

std::string finding_of(const Effects& effects, const RunInfo& info) {
    std::vector<Effect> largest = effects.anova;
    if (largest.empty()) {
        return "";
    }
    std::ranges::stable_sort(largest, std::greater{}, [](const Effect& effect) {
        return std::pair(effect.is_significant(), effect.test.sum_of_squares);
    });
    const Wording& wording = info.report.wording;
    const auto count =
        static_cast<std::size_t>(std::ranges::count_if(largest, &Effect::is_significant));
    const std::string measure = measure_title(wording, effects.measure);
    Names lines;
    if (count == 0 || largest[0].factors.size() > 1) {
        lines.push_back(
            measure + (count == 0 ? " showed no significant effect." : " showed an interaction."));
    }
    for (const Effect& effect : largest | std::views::take(std::clamp(count, 1UZ, max_findings))) {
        lines.push_back(sentence_on(effect, lines.empty() ? measure : "It also", wording));
    }
    Names rest;
    for (const Effect& effect : largest | std::views::take(std::min(count, max_sentences)) |
                                    std::views::drop(max_findings)) {
        rest.push_back(join(nouns_of(effect.factors, wording), " × "));
    }
    if (!rest.empty()) {
        lines.push_back("Smaller significant effects: " + join(rest, "; ") + '.');
    }
    if (effects.incomplete_subjects > 0) {
        lines.push_back(fmt::format(
            "Left out, for lack of a value in some condition: {} of {} subjects.",
            effects.incomplete_subjects, effects.incomplete_subjects + effects.subjects));
    }
    return join(lines, "\n");
}

std::string results_text(const Effects& effects, const Wording& wording) {
    const std::string measure = measure_title(wording, effects.measure);
    if (effects.anova.empty()) {
        return fmt::format("{} was not tested: {}.", measure, effects.obstacle);
    }
    Names sentences;
    if (effects.incomplete_subjects > 0) {
        sentences.push_back(
            fmt::format("The analysis leaves out {} without a value in every condition.",
                        count_of(effects.incomplete_subjects, "subject")));
    }
    if (!effects.anova[0].is_significant()) {
        sentences.push_back(measure + " was tested in an ANOVA.");
    }
    std::string subject = measure;
    for (const Effect& effect : effects.anova | std::views::take(max_sentences)) {
        sentences.push_back(sentence_on(effect, subject, wording));
        subject = effect.is_significant() ? "It also" : measure;
    }
    if (effects.anova.size() > max_sentences) {
        sentences.push_back(fmt::format("statistics/anova.csv has {} more interactions.",
                                        effects.anova.size() - max_sentences));
    }
    if (!effects.simple.empty()) {
        sentences.push_back(sentence_on_simple(effects.simple, wording));
    }
    return join(sentences, " ");
}

void add_effects(Page& page, const Effects& effects, const Wording& wording, bool in_full) {
    page.subheading(
        fmt::format("{}: {}", measure_title(wording, effects.measure), effects.measure));
    page.column();
    page.results(results_text(effects, wording));
    if (effects.anova.empty()) {
        return;
    }
    const auto add_contrasts = [&](bool simple, std::string_view caption) {
        if (const Table rows = contrast_rows(effects, wording, simple); !rows.empty()) {
            page.table(rows, caption);
        }
    };
    page.column();
    page.table(anova_rows(effects.anova, wording),
               "ANOVA of " + count_of(effects.subjects, "subject"));
    add_contrasts(false, "Contrasts");
    if (in_full && !effects.simple.empty()) {
        page.subheading("Its interactions");
        page.column();
        page.table(anova_rows(effects.simple, wording), "Simple effects");
        page.column();
        add_contrasts(true, "Their contrasts");
    }
}

}  // namespace looknext

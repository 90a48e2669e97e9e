#include "report/methods.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/version.hpp"
#include "report/report.hpp"
#include "report/wording.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_listed_levels = 8;

/// A reference is listed if the text has its citation.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> references{{
    {"Cousineau, 2005",
     "Cousineau, D. (2005). Confidence intervals in within-subject designs: A simpler solution to "
     "Loftus and Masson's method. Tutorials in Quantitative Methods for Psychology, 1(1), 42–45."},
    {"Greenhouse & Geisser, 1959",
     "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
     "Psychometrika, 24(2), 95–112."},
    {"Holm, 1979",
     "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
     "Journal of Statistics, 6(2), 65–70."},
    {"Hou & Zhang, 2007",
     "Hou, X., & Zhang, L. (2007). Saliency detection: A spectral residual approach. In IEEE "
     "Conference on Computer Vision and Pattern Recognition."},
    {"Morey, 2008",
     "Morey, R. D. (2008). Confidence intervals from normalized data: A correction to Cousineau "
     "(2005). Tutorials in Quantitative Methods for Psychology, 4(2), 61–64."},
    {"Olejnik & Algina, 2003",
     "Olejnik, S., & Algina, J. (2003). Generalized eta and omega squared statistics: Measures of "
     "effect size for some common research designs. Psychological Methods, 8(4), 434–447."},
    {"Ramström & Christensen, 2005",
     "Ramström, O., & Christensen, H. I. (2005). Distributed control of attention. In Attention "
     "and Performance in Computational Vision (Lecture Notes in Computer Science 3368). Springer."},
    {"van Leeuwen et al., 2019",
     "van Leeuwen, J., Smeets, J. B. J., & Belopolsky, A. V. (2019). Forget binning and get SMART: "
     "Getting more out of the time-course of response data. Attention, Perception, & "
     "Psychophysics, 81(8), 2956–2967."},
    {"Wischnewski, 2011",
     "Wischnewski, M. (2011). Where to look next? Proto-object based priority in a TVA-based model "
     "of visual attention. Doctoral thesis, Bielefeld University."},
}};

std::string observers_text(const RunInfo& info) {
    const std::map<std::string, std::string> origins{
        {"timed", "which builds on a model of proto-object priority; Wischnewski, 2011"},
        {"tva2011", "Wischnewski, 2011"},
        {"coalition", "Ramström & Christensen, 2005"},
        {"center-surround", "Ramström & Christensen, 2005"},
        {"spectral-residual", "Hou & Zhang, 2007"}};
    Names observers = comma_list(info.source);
    for (std::string& name : observers) {
        name = fmt::format("“{}”{}", name,
                           origins.contains(name) ? " (" + origins.at(name) + ')' : "");
    }
    return (observers.size() > 1 ? "the observers " : "the observer ") + listed(observers);
}

std::string subjects_text(const MeasureTable& table) {
    const RunInfo& info = table.info();
    std::vector<std::size_t> trials(std::max(table.subjects().size(), 1UZ));
    for (const Record& trial : table.records()) {
        ++trials[trial.subject];
    }
    const auto [fewest, most] = std::ranges::minmax(trials);
    const std::string size = fmt::format(
        "{} with {}{} each",
        count_of(table.subjects().size(), info.simulated ? "virtual subject" : "subject"),
        fewest < most ? fmt::format("{} to ", fewest) : "", count_of(most, "trial"));
    const std::string program = fmt::format("looknext {}", product_version());
    if (info.simulated && info.seed) {
        return fmt::format(
            "The data were simulated by {}, with {} and the seed {}: {}. run.json has every "
            "parameter.",
            program, observers_text(info), *info.seed, size);
    }
    return fmt::format("The data are {} ({}), and were analysed with {}: {}.",
                       info.simulated ? "simulated" : "recordings", info.source, program, size);
}

std::string screen_text(const RunInfo& info) {
    if (!info.screen_known) {
        return "Positions were given in degrees, without a screen.";
    }
    const Screen& screen = info.screen;
    const auto& physical = screen.physical();
    return fmt::format(
        "The screen had {} × {} pixels and spanned {:.1f}° × {:.1f}° ({}{:.1f} pixels per "
        "degree{}).",
        screen.width_px(), screen.height_px(), 2 * screen.half_extent().x,
        2 * screen.half_extent().y,
        physical ? fmt::format("{} cm wide at a distance of {} cm; ", physical->width_cm,
                               physical->distance_cm)
                 : "",
        screen.pixels_per_degree(), physical ? " at its centre" : "");
}

std::string design_text(const MeasureTable& table) {
    const RunInfo& info = table.info();
    const Wording& wording = info.report.wording;
    Names factors;
    for (const std::string& factor : info.conditions) {
        Names levels;
        std::vector<std::size_t> levels_met(table.subjects().size());
        for (const TrialGroup& group : table.groups({factor})) {
            levels.push_back(levels_text(wording, {factor}, group.levels));
            for (const auto own : by_subject(group)) {
                ++levels_met[own[0]->subject];
            }
        }
        if (levels.size() > 1) {
            factors.push_back(fmt::format("{} ({}; {} subjects)", factor_noun(wording, factor),
                                          levels.size() > max_listed_levels
                                              ? count_of(levels.size(), "level")
                                              : join(levels, ", "),
                                          std::ranges::max(levels_met) > 1 ? "within" : "between"));
        }
    }
    Names pooled;
    for (const std::string& factor : info.factors) {
        if (!holds(info.conditions, factor)) {
            pooled.push_back(factor_noun(wording, factor));
        }
    }
    return (factors.empty() ? "There was one condition."
                            : fmt::format("The design varied {}.", listed(factors))) +
           (pooled.empty() ? "" : fmt::format(" Trials were pooled over {}.", listed(pooled)));
}

std::string analysis_text(std::span<const Effects> effects, const std::string& captions) {
    std::string text = "Each measure was taken for each subject and condition.";
    if (std::ranges::any_of(effects, [](const Effects& one) { return !one.anova.empty(); })) {
        text +=
            " These values went into ANOVAs with type III sums of squares and α = .05, whose "
            "degrees of "
            "freedom were corrected for a lack of sphericity (Greenhouse & Geisser, 1959). Effect "
            "sizes are partial and generalized η² (Olejnik & Algina, 2003). Significant "
            "interactions "
            "were followed by simple effects. Contrasts are two-sided t tests on marginal means, "
            "with p adjusted over those of one effect (Holm, 1979) and unadjusted intervals; d is "
            "the difference over the SD of the subjects' differences or, between groups, over the "
            "pooled SD.";
    }
    if (captions.contains("within-subject intervals")) {
        text +=
            " Within-subject intervals leave out the differences between subjects (Cousineau, "
            "2005; Morey, 2008).";
    }
    if (captions.contains("smoothed by a Gaussian")) {
        text +=
            " Curves over latency were smoothed for each subject, who counted at each latency by "
            "their "
            "trials there (after van Leeuwen et al., 2019).";
    }
    return text;
}

}  // namespace

Methods methods_of(const MeasureTable& table, std::span<const Effects> effects,
                   const std::string& figure_captions) {
    Methods methods{fmt::format("{} {} {}\n{}\n{}", subjects_text(table), screen_text(table.info()),
                                design_text(table), describe_rules(table.info().rules),
                                analysis_text(effects, figure_captions))};
    methods.references = fmt::format(
        "The looknext developers. looknext: eye-movement experiments on virtual subjects (version "
        "{}) [Computer software].",
        product_version());
    for (const auto& [citation, reference] : references) {
        if (methods.text.contains(citation)) {
            methods.references.append("\n").append(reference);
        }
    }
    return methods;
}

}  // namespace looknext

#include <algorithm>

#include "experiments/fit/fit.hpp"

namespace looknext {
namespace {

std::string interval(const FittedValue& estimate) {
    return fmt::format("{:.4g} to {:.4g}", estimate.low, estimate.high);
}

std::string score_heading(const FitResult& result) {
    return result.folds >= 2
               ? fmt::format("Bits per saccade above chance, on held-out trials ({} folds)",
                             result.folds)
               : "Bits per saccade above chance, on the fitted trials themselves";
}

}  // namespace

std::string format_fit_table(const FitResult& result) {
    std::string text =
        fmt::format("{} fitted on {}\n\n{:<26}{:>10}  {:<24}{:>8}\n", result.population.kind->name,
                    result.population.fitted_on, "parameter", "mean", "95% interval", "spread");
    for (const FitResult::Fitted& fitted : result.parameters) {
        const auto spread = result.population.spread.find(fitted.name);
        text += fmt::format("{:<26}{:>10.4g}  {:<24}{:>8.3g}{}\n", fitted.name, fitted.mean.value,
                            interval(fitted.mean),
                            spread != result.population.spread.end() ? spread->second : 0,
                            fitted.determined ? "" : "  (not determined by these data, so kept)");
    }
    text +=
        fmt::format("\n{}\n{:<20}{:<17}{:>9}{:>9}{:>9}{:>15}{:>7}\n", score_heading(result), "data",
                    "observer", "saccades", "latency", "landing", "landing alone", "SEM");
    for (const FitScore& score : result.scores) {
        if (score.condition.empty()) {
            text += fmt::format(
                "{:<20}{:<17}{:>9}{:>9.3f}{:>9.3f}{:>15.3f}{:>7}\n", score.data, score.observer,
                score.saccades, score.latency_bits, score.landing_bits, score.landing_alone_bits,
                score.subjects > 1 ? fmt::format("{:.3f}", score.landing_alone_sem) : "");
        }
    }
    for (const std::string& note : result.notes) {
        text += fmt::format("note: {}\n", note);
    }
    return text;
}

std::string format_fit_file(const FitResult& result) {
    std::map<std::string, std::string> remarks;
    for (const FitResult::Fitted& fitted : result.parameters) {
        remarks[fitted.name] = fitted.determined ? "fitted, " + interval(fitted.mean)
                                                 : "kept, as these data do not determine it";
    }
    std::string text =
        "# Parameters for `looknext run --parameters FILE`. A mean that is marked as fitted has "
        "its 95% interval\n"
        "# beside it; the others were kept as they were.\n" +
        format_population(result.population, remarks);
    for (const auto& individual : result.population.individuals) {
        text += fmt::format("\n[fit.intervals.{}]\n", to_json({individual.first}));
        for (const FitResult::Fitted& fitted : result.parameters) {
            if (const auto own = fitted.subjects.find(individual.first);
                own != fitted.subjects.end()) {
                text += fmt::format("{} = [{:.4g}, {:.4g}]\n", fitted.name, own->second.low,
                                    own->second.high);
            }
        }
    }
    text += fmt::format("\n# {}.\n[fit]\nfolds = {}\nscores = [\n", score_heading(result),
                        result.folds);
    for (const FitScore& score : result.scores) {
        text += fmt::format(
            "  {{ data = {}, condition = {}, observer = \"{}\", saccades = {}, latency = {:.3f}, "
            "landing = {:.3f}, landing_alone = {:.3f} }},\n",
            to_json({score.data}), to_json({score.condition}), score.observer, score.saccades,
            score.latency_bits, score.landing_bits, score.landing_alone_bits);
    }
    return text + "]\n";
}

}  // namespace looknext

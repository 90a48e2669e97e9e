#include "analysis/compare/compare.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "analysis/cautions.hpp"
#include "analysis/compare/parts.hpp"
#include "core/error.hpp"

namespace looknext {
using namespace comparing;
namespace {

void check(const std::vector<TrialSource>& sources, const CompareOptions& options) {
    if (sources.empty()) {
        throw InputError("there is nothing to compare");
    }
    std::set<std::filesystem::path> folders;
    for (const TrialSource& source : sources) {
        if (!source.folder().empty() && !folders.insert(canonical(source.folder())).second) {
            throw InputError("{}: this folder is given twice", source.name());
        }
    }
    for (const auto& bounded : options.equivalence) {
        measure_named(bounded.first);
    }
}

void note_fixations_off_screen(const ScoredSource& source, Names& notes) {
    std::size_t all = 0;
    std::size_t on_screen = 0;
    for (const Scanpath& path : source.scanpaths | std::views::values | std::views::join) {
        all += path.chosen().size();
        on_screen += path.on_screen.size();
    }
    if (on_screen < all) {
        notes.push_back(fmt::format(
            "{}: {} of {} fixations are off the screen, and are left out of the maps and their "
            "scores (NSS, AUC, bits).",
            source.label, all - on_screen, all));
    }
}

void describe_sources(const Compared& compared, Comparison& result) {
    result.conditions = compared.matching.conditions();
    result.notes = compared.matching.notes();
    result.sources = Table({"folder", "data", "source", "subjects", "trials", "left_out"});
    result.exclusions = Table({"folder", "reason", "trials"});
    for (const ScoredSource& source : std::span(compared.sources).first(compared.chance())) {
        const RunInfo& info = source.table.info();
        result.exclusions.add({source.label, "kept", source.table.records().size()});
        std::size_t left_out = 0;
        for (const auto& [reason, count] : source.left_out) {
            result.exclusions.add({source.label, reason, count});
            left_out += count;
        }
        result.sources.add({source.label, info.simulated ? "SIMULATED" : "recorded", info.source,
                            source.table.subjects().size(), source.table.records().size(),
                            left_out});
        note_fixations_off_screen(source, result.notes);
        for (const std::string& caution : cautions_on(source.table)) {
            result.notes.push_back(source.label + ": " + caution);
        }
        if (std::ranges::all_of(source.table.records(),
                                [](const Record& trial) { return trial.no_saccade == 1; })) {
            result.notes.push_back(source.label + " made no saccades, so it lacks most measures.");
        }
    }
}

}  // namespace

Table comparing::table_by(Names factors, const Names& own) {
    for (std::string& factor : factors) {
        factor.insert(0, holds(own, factor) ? "factor_" : "");
    }
    return Table(concat(factors, own));
}

const TrialSource& reference_among(const std::vector<TrialSource>& sources) {
    const auto people = std::ranges::find_if(
        sources, [](const TrialSource& source) { return !source.info().simulated; });
    return people == sources.end() ? sources.at(0) : *people;
}

Comparison compare(std::vector<TrialSource> sources, const CompareOptions& options,
                   const Monitor& monitor) {
    check(sources, options);
    const auto reference = sources.begin() + (&reference_among(sources) - sources.data());
    std::rotate(sources.begin(), reference, reference + 1);
    Progress progress(monitor, "comparing", sources.size() + 4);
    const auto details = std::make_shared<comparing::Details>(sources, options, progress);
    const Compared& compared = details->compared;

    Comparison result{.details = details};
    describe_sources(compared, result);
    const PredictiveCheck predictive(compared, details->caveats, result);
    begin_tests(compared, result);
    details->families.for_each([&](Family family) {
        monitor.stop_if_asked();
        Placements placements = predictive.add(family);
        add_tests(compared, family, result);
        if (family.cells.size() <= max_plotted_cells) {
            details->plotted.emplace_back(std::move(family), std::move(placements));
        }
    });
    if (result.differences.empty()) {
        result.differences = {};
    }
    progress.advance(2);
    result.distributions = distributions_of(compared);
    progress.advance();
    result.scanpaths = scanpath_table(compared);
    return result;
}

}  // namespace looknext

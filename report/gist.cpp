#include "report/gist.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/cautions.hpp"
#include "core/text.hpp"
#include "report/companion_curves.hpp"
#include "report/table_text.hpp"

namespace looknext {

std::string banner_of(const MeasureTable& table) {
    const RunInfo& info = table.info();
    const std::string size = fmt::format(
        "{}, {}", count_of(table.subjects().size(), info.simulated ? "virtual subject" : "subject"),
        count_of(table.records().size(), "trial"));
    return info.simulated ? fmt::format("SIMULATED data: {}, observer {}{}", size, info.source,
                                        info.seed ? fmt::format(", seed {}", *info.seed) : "")
                          : fmt::format("Recorded data: {}, from {}", size, info.source);
}

Names warnings_on(const MeasureTable& table) {
    Names warnings;
    const std::size_t total = table.records().size();
    const auto unmoved = std::ranges::count(table.records(), 1, &Record::no_saccade);
    const auto blind = std::ranges::count(table.records(), 0, &Record::saccades);
    const std::size_t no_candidate =
        table.outcomes()[static_cast<std::size_t>(Outcome::no_candidate)];
    if (total > 0 && blind == std::ssize(table.records())) {
        warnings.push_back(
            no_candidate == total
                ? "No saccade was made: the observer saw nothing to look at in any trial "
                  "(no_candidate). The items may be too small, faint or eccentric for it."
                : "No saccade was made in any trial.");
    } else if (20 * unmoved > std::ssize(table.records())) {
        warnings.push_back(fmt::format(
            "{} of {} trials have no primary saccade{}. Measures of that saccade "
            "rest on the others.",
            unmoved, total,
            no_candidate > 0 ? fmt::format(" ({} ended as no_candidate)", no_candidate) : ""));
    }
    return concat(warnings, cautions_on(table));
}

Table table_of_means(const MeasureTable& table, const Names& by, std::span<const Measure> chosen,
                     std::size_t max_rows, bool with_sem) {
    const std::vector<Measure> measures = with_companions(table, chosen);
    Names columns = by;
    std::ranges::transform(measures, std::back_inserter(columns), &Measure::name);
    Table means(columns);
    const std::vector<TrialGroup> groups = table.groups(by);
    for (const TrialGroup& group : std::span(groups).first(std::min(groups.size(), max_rows))) {
        Table::Row row;
        for (const Measure& measure : measures) {
            const Estimate estimate = subject_values(measure, group).estimate();
            row.emplace_back(
                brief_number(estimate.mean) + (rests_on_few(measure, group) ? "*" : "") +
                (with_sem && estimate.count > 1 ? " ± " + brief_number(estimate.sem) : ""));
        }
        Levels levels = group.levels;
        std::ranges::replace(levels, std::string(), std::string("none"));
        means.add(levels, row);
    }
    add_more_row(means, groups.size() - means.size());
    return means;
}

Table first_means(const MeasureTable& table, const Names& by, std::span<const Measure> chosen) {
    constexpr std::size_t terminal_rows = 24;
    constexpr std::size_t terminal_measures = 5;
    return table_of_means(table, by, chosen.first(std::min(chosen.size(), terminal_measures)),
                          terminal_rows, false);
}

bool has_star(const Table& means, std::size_t factors) {
    return std::ranges::any_of(lines_of(means), [&](const Names& line) {
        return holds(join(std::span(line).subspan(factors), ""), '*');
    });
}

}  // namespace looknext

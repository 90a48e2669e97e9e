#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/compare/parts.hpp"
#include "analysis/parallel.hpp"
#include "analysis/statistics/dip.hpp"
#include "analysis/statistics/two_samples.hpp"

namespace looknext::comparing {
namespace {

constexpr std::size_t max_left_out_subjects = 100;

// A source's values in one condition, all sorted.
struct Values {
    Values(const Variable& variable, const TrialGroup& group) {
        const Measure measure = measure_named(variable.measure);
        for (const auto own : by_subject(group)) {
            if (std::vector<double> values = trial_values(measure, own); !values.empty()) {
                std::ranges::sort(values);
                pooled.insert(pooled.end(), values.begin(), values.end());
                subjects.push_back(std::move(values));
            }
        }
        std::ranges::sort(pooled);
    }

    std::vector<std::vector<double>> subjects;
    std::vector<double> pooled;
};

// The mean distance of a reference subject's distribution from `others`, or from the other
// subjects'.
double subject_distance(const Values& people, const Values& others) {
    std::vector<double> distances;
    for (const std::size_t i : spread_over(people.subjects.size(), max_left_out_subjects)) {
        std::vector<double> rest;
        if (&others == &people) {
            std::ranges::set_difference(people.pooled, people.subjects[i],
                                        std::back_inserter(rest));
        }
        distances.push_back(
            wasserstein_distance(people.subjects[i], &others == &people ? rest : others.pooled));
    }
    return mean_of(distances);
}

std::vector<Table::Row> rows_of(const Compared& compared, const Variable& variable,
                                const std::vector<TrialGroup>& groups, RandomStream random) {
    const Values people(variable, groups[0]);
    if (people.pooled.empty()) {
        return {};
    }
    const auto dip_of =
        std::string_view(variable.name).ends_with("_ms") ? dip_test_of_times : dip_test;
    const DipTest own_dip = dip_of(people.pooled);
    const double ceiling = subject_distance(people, people);
    const double floor = subject_distance(people, Values(variable, groups.back()));
    std::vector<Table::Row> rows{{variable.name, compared.reference().label, people.pooled.size(),
                                  own_dip.dip, own_dip.p, missing, missing, missing, missing,
                                  missing, ceiling, floor}};
    for (std::size_t source = 1; source < compared.chance(); ++source) {
        const Values other(variable, groups[source]);
        const DipTest dip = dip_of(other.pooled);
        const double gap = ks_distance(people.pooled, other.pooled);
        rows.push_back({variable.name, compared.sources[source].label, other.pooled.size(), dip.dip,
                        dip.p, gap, ks_p_value(gap, people.pooled.size(), other.pooled.size()),
                        ks_cluster_p_value(people.subjects, other.subjects, random),
                        wasserstein_distance(people.pooled, other.pooled),
                        subject_distance(people, other), ceiling, floor});
    }
    return rows;
}

}  // namespace

Table distributions_of(const Compared& compared) {
    const std::vector<std::string>& conditions = compared.matching.conditions();
    const auto groups = matched_groups(compared, conditions);
    std::vector<std::vector<Table::Row>> rows(variables.size() * groups.size());
    for_each_index(rows.size(), [&](std::size_t i) {
        rows[i] = rows_of(compared, variables[i / groups.size()], groups[i % groups.size()],
                          {compared.options.seed, 0, i, "compare: distributions"});
    });
    Table table =
        table_by(conditions, {"variable", "folder", "trials", "dip", "dip_p", "ks", "ks_trial_p",
                              "ks_subject_p", "wasserstein", "subject_wasserstein",
                              "ceiling_wasserstein", "floor_wasserstein"});
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const Table::Row& row : rows[i]) {
            table.add(groups[i % groups.size()][0].levels, row);
        }
    }
    return table;
}

}  // namespace looknext::comparing

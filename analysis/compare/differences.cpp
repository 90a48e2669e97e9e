#include <algorithm>

#include <fmt/core.h>

#include "analysis/compare/parts.hpp"
#include "analysis/measures/contrast.hpp"
#include "analysis/parallel.hpp"
#include "analysis/statistics/anova.hpp"
#include "analysis/statistics/bootstrap.hpp"
#include "core/error.hpp"

// Tests with subjects as the unit: between sources, and between conditions.

namespace looknext::comparing {
namespace {

const Names test_columns{
    "difference", "ci_low", "ci_high", "bootstrap_low", "bootstrap_high", "hedges_g",   "test",
    "t",          "df",     "p",       "holm_p",        "tost_p",         "tost_holm_p"};

// One family of tests. Each row is its own start and then test_columns.
class TestFamily {
public:
    TestFamily(const Compared& compared, const Family& family) : seed_(compared.options.seed) {
        const auto& bounds = compared.options.equivalence;
        if (const auto found = bounds.find(family.name); found != bounds.end()) {
            bounds_ = found->second;
        }
    }

    void add(Levels levels, Table::Row start, Contrast contrast) {
        if (!contrast.a.empty() && !contrast.b.empty()) {
            tests_.push_back({std::move(levels), std::move(start), std::move(contrast)});
        }
    }

    void write(Table& table) const {
        const Bootstrap bootstrap(seed_);
        std::vector<TTest> results(tests_.size());
        std::vector<Interval> intervals(tests_.size());
        std::vector<double> p(tests_.size());
        std::vector<double> tost(tests_.size());
        for_each_index(tests_.size(), [&](std::size_t i) {
            const Contrast& contrast = tests_[i].contrast;
            results[i] = contrast.test();
            intervals[i] = bootstrap.interval(contrast.a, contrast.b, contrast.paired);
            p[i] = results[i].p();
            tost[i] = bounds_ ? results[i].equivalence_p(*bounds_) : missing;
        });
        const std::vector<double> holm = holm_adjusted(p);
        const std::vector<double> tost_holm = holm_adjusted(tost);
        for (std::size_t i = 0; i < tests_.size(); ++i) {
            const TTest& test = results[i];
            Table::Row row = tests_[i].start;
            const Interval range = test.interval();
            row.insert(row.end(),
                       {test.difference, range.low, range.high, intervals[i].low, intervals[i].high,
                        test.effect_size, tests_[i].contrast.paired ? "paired" : "Welch", test.t(),
                        test.df, p[i], holm[i], tost[i], tost_holm[i]});
            table.add(tests_[i].levels, row);
        }
    }

private:
    struct Test {
        Levels levels;
        Table::Row start;
        Contrast contrast;
    };
    std::uint64_t seed_;
    std::optional<Interval> bounds_;
    std::vector<Test> tests_;
};

// A number for each of a source's subjects: the reference's for the same subject, or else a new
// one.
std::vector<std::uint32_t> subject_numbers(const Compared& compared, std::size_t source) {
    const Names& people = compared.reference().table.subjects();
    std::map<std::string, std::uint32_t> known;
    for (std::uint32_t i = 0; (source == 0 || compared.options.paired) && i < people.size(); ++i) {
        known[people[i]] = i;
    }
    std::vector<std::uint32_t> numbers;
    for (const std::string& label : compared.sources[source].table.subjects()) {
        numbers.push_back(known.contains(label) ? known[label] : people.size() + numbers.size());
    }
    const auto shared =
        std::ranges::count_if(numbers, [&](std::uint32_t n) { return n < people.size(); });
    if (source != 0 && compared.options.paired && shared < 2) {
        throw InputError("--paired: {} and {} have fewer than two subjects with the same label",
                         compared.reference().label, compared.sources[source].label);
    }
    return numbers;
}

SubjectValues from_map(const std::map<std::uint32_t, std::vector<double>>& by_subject) {
    SubjectValues result;
    for (const auto& [subject, values] : by_subject) {
        result.subjects.push_back(subject);
        result.values.push_back(mean_of(values));
    }
    return result;
}

SubjectValues renumbered(const SubjectValues& values, const std::vector<std::uint32_t>& numbers) {
    std::map<std::uint32_t, std::vector<double>> by_subject;
    for (std::size_t i = 0; i < values.values.size(); ++i) {
        by_subject[numbers[values.subjects[i]]] = {values.values[i]};
    }
    return from_map(by_subject);
}

void add_differences(const Compared& compared, const Family& family, std::size_t source,
                     Table& table) {
    const std::vector<std::uint32_t> numbers = subject_numbers(compared, source);
    TestFamily tests(compared, family);
    for (const Cell& cell : family.cells) {
        const Contrast contrast =
            contrast_of(renumbered(cell.values[source], numbers), cell.values[0]);
        tests.add(cell.levels,
                  {cell.measure.name, cell.quantile, compared.sources[source].label,
                   contrast.b.size(), contrast.a.size(), mean_of(contrast.b), mean_of(contrast.a)},
                  contrast);
    }
    tests.write(table);
}

// Each value of a factor against its first, with each subject's mean over the other factors.
void add_contrasts(const Compared& compared, const Family& family, std::size_t source,
                   Table& table) {
    const Names& conditions = compared.matching.conditions();
    TestFamily tests(compared, family);
    for (std::size_t factor = 0; factor < conditions.size(); ++factor) {
        std::map<Levels, std::map<std::uint32_t, std::vector<double>>, decltype(&levels_before)>
            by_level(levels_before);
        for (const Cell& cell : family.cells) {
            const SubjectValues& own = cell.values[source];
            for (std::size_t i = 0; i < own.values.size(); ++i) {
                by_level[{cell.levels[factor]}][own.subjects[i]].push_back(own.values[i]);
            }
        }
        for (const auto& [level, values] : by_level) {
            if (const auto& [first, baseline] = *by_level.begin(); level != first) {
                tests.add({},
                          {family.name, compared.sources[source].label, conditions[factor],
                           level[0], first[0]},
                          contrast_of(from_map(values), from_map(baseline)));
            }
        }
    }
    tests.write(table);
}

// Of the conditions in one source or, with two, of the conditions and the folder.
void add_anova(const Compared& compared, const Family& family,
               const std::vector<std::size_t>& sources, Table& table) {
    std::vector<AnovaValue> observations;
    std::string label;
    for (const std::size_t source : sources) {
        label += (label.empty() ? "" : " and ") + compared.sources[source].label;
        const std::vector<std::uint32_t> numbers = subject_numbers(compared, source);
        for (const Cell& cell : family.cells) {
            const SubjectValues& own = cell.values[source];
            const bool shared = std::ranges::none_of(
                sources, [&](std::size_t other) { return cell.values[other].values.empty(); });
            const Levels levels =
                concat({std::to_string(source)}, concat(cell.levels, {cell.quantile}));
            for (std::size_t i = 0; shared && i < own.values.size(); ++i) {
                observations.push_back({numbers[own.subjects[i]], levels, own.values[i]});
            }
        }
    }
    const Anova result =
        anova(concat({"folder"}, concat(compared.matching.conditions(), {latency_quantile})),
              observations);
    for (const AnovaEffect& effect : result.effects) {
        table.add({family.name, family.split, label, effect.name, result.subjects,
                   result.incomplete_subjects, effect.f, effect.df, effect.error_df,
                   effect.partial_eta_squared, effect.p, effect.greenhouse_geisser_epsilon,
                   effect.greenhouse_geisser_p, effect.huynh_feldt_epsilon, effect.huynh_feldt_p});
    }
}

}  // namespace

void begin_tests(const Compared& compared, Comparison& result) {
    result.differences =
        table_by(compared.matching.conditions(),
                 concat({"measure", "latency_quantile", "folder", "reference_subjects", "subjects",
                         "reference_mean", "mean"},
                        test_columns));
    result.contrasts =
        Table(concat({"measure", "folder", "factor", "level", "against"}, test_columns));
    result.anova = Table({"measure", "split", "folders", "effect", "subjects",
                          "incomplete_subjects", "f", "df", "error_df", "partial_eta_squared", "p",
                          "gg_epsilon", "gg_p", "hf_epsilon", "hf_p"});
}

void add_tests(const Compared& compared, const Family& family, Comparison& result) {
    for (std::size_t source = 0; source < compared.chance(); ++source) {
        if (source > 0) {
            add_differences(compared, family, source, result.differences);
        }
        if (family.split.empty() || family.split == latency_quantile) {
            add_anova(compared, family, {source}, result.anova);
            if (source > 0) {
                add_anova(compared, family, {0, source}, result.anova);
            }
        }
        if (family.split.empty()) {
            add_contrasts(compared, family, source, result.contrasts);
        }
    }
}

}  // namespace looknext::comparing

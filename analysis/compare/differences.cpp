#include <algorithm>

#include <fmt/core.h>

#include "analysis/compare/parts.hpp"
#include "analysis/measures/contrast.hpp"
#include "analysis/parallel.hpp"
#include "analysis/statistics/anova.hpp"
#include "analysis/statistics/bootstrap.hpp"
#include "core/error.hpp"

// Tests with subjects as the unit: between folders, and between conditions.

namespace looknext::compare {
namespace {

using Names = std::vector<std::string>;

const Names test_columns{
    "difference", "ci_low", "ci_high", "bootstrap_low", "bootstrap_high", "hedges_g",   "test",
    "t",          "df",     "p",       "holm_p",        "tost_p",         "tost_holm_p"};
const Names shown_test_columns{"difference", "bootstrap_low", "bootstrap_high", "hedges_g", "t",
                               "df",         "holm_p",        "tost_holm_p"};

Names joined(Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

// One family of tests. Each row is its own start and then test_columns.
class TestFamily {
public:
    TestFamily(const Comparison& comparison, const Family& family)
        : seed_(comparison.options.seed) {
        const auto& bounds = comparison.options.equivalence;
        if (const auto found = bounds.find(family.name); found != bounds.end()) {
            bounds_ = found->second;
        }
    }

    void add(Levels levels, Sheet::Row start, Contrast contrast) {
        if (!contrast.a.empty() && !contrast.b.empty()) {
            tests_.push_back({std::move(levels), std::move(start), std::move(contrast)});
        }
    }

    void write(Sheet& sheet) const {
        std::vector<TTest> results(tests_.size());
        std::vector<Interval> intervals(tests_.size());
        std::vector<double> p(tests_.size());
        std::vector<double> tost(tests_.size());
        for_each_index(tests_.size(), [&](std::size_t i) {
            const Contrast& contrast = tests_[i].contrast;
            RandomStream random(seed_, 0, i, "compare: bootstrap");
            results[i] = contrast.test();
            intervals[i] = bootstrap_interval(contrast.a, contrast.b, contrast.paired, random);
            p[i] = results[i].p();
            tost[i] = bounds_ ? results[i].equivalence_p(*bounds_) : missing;
        });
        const std::vector<double> holm = holm_adjusted(p);
        const std::vector<double> tost_holm = holm_adjusted(tost);
        for (std::size_t i = 0; i < tests_.size(); ++i) {
            const TTest& test = results[i];
            Sheet::Row row = tests_[i].start;
            row.insert(row.end(), {test.difference, test.interval().low, test.interval().high,
                                   intervals[i].low, intervals[i].high, test.effect_size,
                                   tests_[i].contrast.paired ? "paired" : "Welch", test.t(),
                                   test.df, p[i], holm[i], tost[i], tost_holm[i]});
            sheet.add(tests_[i].levels, row);
        }
    }

private:
    struct Test {
        Levels levels;
        Sheet::Row start;
        Contrast contrast;
    };
    std::uint64_t seed_;
    std::optional<Interval> bounds_;
    std::vector<Test> tests_;
};

// A number for each of a source's subjects: the reference's for the same subject, or else a new
// one.
std::vector<std::uint32_t> subject_numbers(const Comparison& comparison, std::size_t source) {
    const Names& people = comparison.reference().table.subjects();
    std::map<std::string, std::uint32_t> known;
    for (std::uint32_t i = 0; (source == 0 || comparison.options.paired) && i < people.size();
         ++i) {
        known[people[i]] = i;
    }
    std::vector<std::uint32_t> numbers;
    for (const std::string& label : comparison.sources[source].table.subjects()) {
        numbers.push_back(known.contains(label) ? known[label] : people.size() + numbers.size());
    }
    const auto shared =
        std::ranges::count_if(numbers, [&](std::uint32_t n) { return n < people.size(); });
    if (source != 0 && comparison.options.paired && shared < 2) {
        throw InputError("--paired: {} and {} have fewer than two subjects with the same label",
                         comparison.reference().label, comparison.sources[source].label);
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

// Each value of a factor against its first, with each subject's mean over the other factors.
void add_contrasts(const Comparison& comparison, const Family& family, std::size_t source,
                   Sheet& sheet) {
    const Names& conditions = comparison.matching.conditions();
    TestFamily tests(comparison, family);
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
                          {family.name, comparison.sources[source].label, conditions[factor],
                           level[0], first[0]},
                          contrast_of(from_map(values), from_map(baseline)));
            }
        }
    }
    tests.write(sheet);
}

// Of the conditions in one source or, with two, of the conditions and the folder.
void add_anova(const Comparison& comparison, const Family& family,
               const std::vector<std::size_t>& sources, Sheet& sheet) {
    std::vector<AnovaValue> observations;
    std::string label;
    for (const std::size_t source : sources) {
        label += (label.empty() ? "" : " and ") + comparison.sources[source].label;
        const std::vector<std::uint32_t> numbers = subject_numbers(comparison, source);
        for (const Cell& cell : family.cells) {
            const SubjectValues& own = cell.values[source];
            const bool shared = std::ranges::none_of(
                sources, [&](std::size_t other) { return cell.values[other].values.empty(); });
            const Levels levels =
                joined({std::to_string(source)}, joined(cell.levels, {cell.quantile}));
            for (std::size_t i = 0; shared && i < own.values.size(); ++i) {
                observations.push_back({numbers[own.subjects[i]], levels, own.values[i]});
            }
        }
    }
    const Anova result =
        anova(joined({"folder"}, joined(comparison.matching.conditions(), {latency_quantile})),
              observations);
    for (const AnovaEffect& effect : result.effects) {
        sheet.add({},
                  {family.name, family.split, label, effect.name, result.subjects,
                   result.incomplete_subjects, effect.f, effect.df, effect.error_df,
                   effect.partial_eta_squared, effect.p, effect.greenhouse_geisser_epsilon,
                   effect.greenhouse_geisser_p, effect.huynh_feldt_epsilon, effect.huynh_feldt_p});
    }
}

}  // namespace

void add_differences(const Comparison& comparison, const Families& families, Findings& findings) {
    const Names start{"measure",  "latency_quantile", "folder", "reference_subjects",
                      "subjects", "reference_mean",   "mean"};
    Sheet sheet(comparison.matching.conditions(), joined(start, test_columns));
    for (const Family& family : families.all()) {
        for (std::size_t source = 1; source < comparison.chance(); ++source) {
            const std::vector<std::uint32_t> numbers = subject_numbers(comparison, source);
            TestFamily tests(comparison, family);
            for (const Cell& cell : family.cells) {
                const Contrast contrast =
                    contrast_of(renumbered(cell.values[source], numbers), cell.values[0]);
                tests.add(cell.levels,
                          {cell.measure.name, cell.quantile, comparison.sources[source].label,
                           contrast.b.size(), contrast.a.size(), mean_of(contrast.b),
                           mean_of(contrast.a)},
                          contrast);
            }
            tests.write(sheet);
        }
    }
    if (sheet.empty()) {
        return;
    }
    findings.files["differences.csv"] = sheet.csv();
    findings.page.heading("Differences");
    findings.page.paragraph(
        fmt::format("Each folder minus {}, with subjects as the unit: 95% bootstrap intervals and "
                    "{} t tests, corrected by "
                    "Holm's method over the conditions of a measure. differences.csv has every "
                    "measure, also by latency quantile.",
                    comparison.reference().label, comparison.options.paired ? "paired" : "Welch"));
    for (const auto& [measure, bounds] : comparison.options.equivalence) {
        findings.page.paragraph(fmt::format(
            "A small tost_holm_p shows that the difference in {} lies between {} and {}.", measure,
            bounds.low, bounds.high));
    }
    const Sheet whole = sheet.only("latency_quantile", {""});
    const Names columns =
        joined({"measure", "folder", "reference_mean", "mean"}, shown_test_columns);
    for (const std::string& measure : families.main()) {
        const Sheet part = whole.only("measure", {measure});
        if (!part.empty()) {
            findings.page.table(part.text(columns, report_rows));
        }
        if (!part.empty() && comparison.options.equivalence.contains(measure)) {
            findings.terminal +=
                "\nEquivalence\n" +
                plain_text(part.text({"measure", "folder", "difference", "tost_p", "tost_holm_p"},
                                     report_rows));
        }
    }
}

void add_effects(const Comparison& comparison, const Families& families, Findings& findings) {
    const Names start{"measure", "folder", "factor", "level", "against"};
    Sheet contrasts({}, joined(start, test_columns));
    Sheet anovas(
        {}, {"measure", "split", "folders", "effect", "subjects", "incomplete_subjects", "f", "df",
             "error_df", "partial_eta_squared", "p", "gg_epsilon", "gg_p", "hf_epsilon", "hf_p"});
    for (const Family& family : families.all()) {
        if (!family.split.empty() && family.split != latency_quantile) {
            continue;
        }
        for (std::size_t source = 0; source < comparison.chance(); ++source) {
            add_anova(comparison, family, {source}, anovas);
            if (source > 0) {
                add_anova(comparison, family, {0, source}, anovas);
            }
            if (family.split.empty()) {
                add_contrasts(comparison, family, source, contrasts);
            }
        }
    }
    findings.files["anova.csv"] = anovas.csv();
    findings.files["contrasts.csv"] = contrasts.csv();
    const Sheet shown = anovas.only("split", {""}).only("measure", families.main());
    if (!shown.empty()) {
        findings.page.heading("Analysis of variance");
        findings.page.paragraph(
            "Within each folder, and for each folder together with the reference, where an "
            "interaction with "
            "'folder' means that their curves differ in shape. gg_p has the Greenhouse-Geisser "
            "correction. Subjects "
            "who lack a condition are left out. anova.csv has every measure, and contrasts.csv "
            "tests each value of a "
            "factor against its first.");
        const TextTable table =
            shown.text({"measure", "folders", "effect", "subjects", "incomplete_subjects", "f",
                        "df", "error_df", "gg_epsilon", "gg_p", "partial_eta_squared"},
                       2 * report_rows);
        findings.page.table(table);
        findings.terminal +=
            comparison.chance() == 1 ? "\nAnalysis of variance\n" + plain_text(table) : "";
    }
}

}  // namespace looknext::compare

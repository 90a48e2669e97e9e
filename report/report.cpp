#include "report/report.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/cautions.hpp"
#include "analysis/summary.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/csv_line.hpp"
#include "report/companion_curves.hpp"
#include "report/curves.hpp"
#include "report/distributions.hpp"
#include "report/findings.hpp"
#include "report/galleries.hpp"
#include "report/gist.hpp"
#include "report/methods.hpp"
#include "report/table_text.hpp"
#include "report/verdicts.hpp"
#include "report/wording.hpp"

namespace looknext {

namespace {

constexpr std::size_t page_rows = 100;

class TrialsReport {
public:
    TrialsReport(const TrialSource& trials, const ReportExtras& extras)
        : trials_(trials),
          extras_(extras),
          info_(trials.info()),
          plans_(info_.report.figures),
          page_(!info_.report.title.empty() ? info_.report.title
                : !info_.name.empty()       ? info_.name
                                            : "Results") {
        for (const FigurePlan& plan : plans_) {
            check_figure_plan(plan, info_.factors);
        }
    }

    Report make() {
        // Other observers are read first and one by one, so only one table is in memory at a time.
        if (plans_.empty() && !info_.report.comparison_observers.empty()) {
            plans_ = default_figures(MeasureTable(trials_));
        }
        for (const std::string& name : info_.report.comparison_observers) {
            if (extras_.comparison_observer) {
                read_comparison_observer(name);
            }
        }
        const MeasureTable table(trials_, factors_of(info_.report));
        Report report{.files = {{"summary.csv", csv_text(summary_table(table))},
                                {"subject_means.csv", csv_text(subject_means_table(table))}}};
        if (plans_.empty()) {
            plans_ = default_figures(table);
        }
        const std::vector<Effects> effects = effects_in(table);
        const Galleries galleries(trials_, table);
        add_banner(table);
        add_finding(table, effects);
        add_warnings(table);
        add_curves(table);
        add_statistics(effects, report.files);
        add_means(table);
        add_scorecard();
        add_distributions(page_, table);
        galleries.add_landings(page_);
        galleries.add_displays(page_);
        galleries.add_scanpaths(page_);
        if (!extras_.clip.empty()) {
            page_.video(extras_.clip);
        }
        add_methods(table, effects, report.files);
        add_trials(table);
        page_.add_files(report.files);
        report.text = terminal_ + closing_;
        return report;
    }

private:
    std::string stamp() const { return info_.simulated ? "simulated" : ""; }

    const Wording& wording() const { return info_.report.wording; }

    void warn(const std::string& text) {
        page_.warning(text);
        closing_ += text + '\n';
    }

    void read_comparison_observer(const std::string& name) {
        try {
            const MeasureTable table(extras_.comparison_observer(name), factors_of(info_.report));
            const std::string& source = table.info().source;
            const bool distinct =
                table.info().simulated && !source.empty() && source != info_.source;
            std::vector<Curves> curves;
            for (const FigurePlan& plan : plans_) {
                curves.push_back(curves_of(table, plan, distinct ? source : name));
            }
            other_curves_.push_back(std::move(curves));
            for (const std::string& note : table.info().notes) {
                if (note.starts_with(fmt::format("The observer {} cannot see", source))) {
                    add_once(info_.notes, note);
                    excused_.insert(distinct ? source : name);
                }
            }
            for (const std::string& caution : cautions_on(table)) {
                info_.notes.push_back(fmt::format("{}: {}", name, caution));
            }
        } catch (const InputError& error) {
            info_.notes.push_back(fmt::format("'{}' is left out of the figures.", name));
            closing_ += fmt::format("{}\n", error.what());
        }
    }

    void add_banner(const MeasureTable& table) {
        banner_ = banner_of(table);
        page_.banner(banner_);
        terminal_ += banner_ + '\n';
    }

    // The first measure that could be tested, beside the first figure.
    void add_finding(const MeasureTable& table, std::span<const Effects> all) {
        const auto tested =
            std::ranges::find_if(all, [](const Effects& one) { return !one.anova.empty(); });
        if (tested != all.end()) {
            finding_ = finding_of(*tested, info_);
            if (const auto baseline = baseline_of(measure_named(tested->measure));
                baseline && table.has(*baseline)) {
                finding_ += fmt::format("\nThese shares include what motor noise alone gives ({}).",
                                        baseline->name);
            }
            page_.finding(finding_);
        }
        if (!plans_.empty()) {
            add_curve(table, 0);
        }
        page_.paragraph(info_.report.description);
    }

    // A name that no level has is probably misspelt.
    void check_level_names(const MeasureTable& table) {
        for (const auto& [factor, names] : wording().levels) {
            const Levels levels =
                holds(info_.conditions, factor) ? table.levels_of(factor) : Levels{};
            for (const std::string& level : names | std::views::keys) {
                if (!levels.empty() &&
                    std::ranges::none_of(levels, std::bind_front(same_level, level))) {
                    warn(fmt::format("Note: report.levels.{} names '{}', which no trial has; {}",
                                     factor, level, suggestion(level, levels)));
                }
            }
        }
    }

    void add_warnings(const MeasureTable& table) {
        check_level_names(table);
        for (const std::string& warning : warnings_on(table)) {
            warn(warning);
        }
        for (const std::string& note : info_.notes) {
            warn("Note: " + note);
        }
    }

    // Which trials a figure shows.
    Names scope_of(const MeasureTable& table, const FigurePlan& plan) const {
        Names sentences;
        if (!plan.where.empty()) {
            sentences.push_back(fmt::format(
                "Trials with {}.",
                condition_text(wording(), plan.where | std::views::keys | std::ranges::to<Names>(),
                               plan.where | std::views::values | std::ranges::to<Names>())));
        }
        Names pooled;
        for (const std::string& factor : table.conditions_for(measure_named(plan.measure))) {
            if (factor != plan.x && !holds(plan.by, factor) &&
                table.levels_of(factor, plan.where).size() > 1) {
                pooled.push_back(factor_noun(wording(), factor));
            }
        }
        if (!pooled.empty()) {
            sentences.push_back("Pooled over " + listed(pooled) + '.');
        }
        return sentences;
    }

    void add_curve(const MeasureTable& table, std::size_t index) {
        FigurePlan plan = plans_[index];
        std::vector<Curves> sources{
            curves_of(table, plan, info_.simulated ? info_.source : "these subjects")};
        for (const std::vector<Curves>& other : other_curves_) {
            sources.push_back(other[index]);
        }
        const std::string title = !plan.title.empty()
                                      ? plan.title
                                      : plan.measure + (plan.x.empty() ? "" : " by " + plan.x);
        const std::string status = plan.status.empty() ? "" : " (" + plan.status + ")";
        plan.style.error_bars = error_bars_for(plan, sources);
        Names notes = scope_of(table, plan);
        Figure figure = curve_figure(plan, with_companion_curves(table, plan, sources, notes),
                                     wording(), notes);
        figure.title += plan.title.empty() ? plan.status : status;
        figure.stamp = stamp();
        Plot& plot = figure.panels[0];
        Names caption{plan.caption, join(notes, " ")};
        captions_ += caption.back();
        std::string verdicts;
        for (const Curves& source : sources) {
            for (const Verdict& verdict :
                 verdicts_on(plan, source, &source == sources.data() ? &table : nullptr)) {
                caption.push_back(verdict.text);
                if (!source.cells.empty() || excused_.insert(source.label).second) {
                    verdicts += "  " + verdict.text + '\n';
                }
            }
            const auto [rms, points] = rms_error(plan, source);
            const auto named = std::ranges::find(plot.series, source.label, &Series::label);
            if (points > 0 && named != plot.series.end()) {
                named->label += ", RMS " + brief_number(rms);
            }
            if (source.cells.empty()) {
                plot.series.push_back(
                    {.label = source.label + ": " + source.absence, .mark = Mark::note});
            }
        }
        for (const ReferenceCurve& reference : plan.references) {
            const std::string credit = "People (mean ± SEM): " + reference.source;
            if (!reference.source.empty() && !holds(caption, credit)) {
                caption.push_back(credit);
            }
        }
        if (!plan.source.empty()) {
            caption.push_back("Limits: " + plan.source);
        }
        page_.figure(title, std::move(figure), caption);
        verdicts_ += verdicts.empty() ? "" : title + status + '\n' + verdicts;
    }

    void add_curves(const MeasureTable& table) {
        for (std::size_t i = 1; i < plans_.size(); ++i) {
            if (i == 1) {
                page_.heading("Measures");
            }
            add_curve(table, i);
        }
    }

    void add_means(const MeasureTable& table) {
        page_.heading("Means");
        page_.paragraph("Mean ± SEM over subjects. summary.csv has every measure and condition.");
        const auto add = [&](const std::vector<std::string>& by,
                             std::span<const Measure> measures) {
            if (!measures.empty()) {
                const Table all = table_of_means(table, by, measures, page_rows, true);
                page_.table(all);
                if (has_star(all, by.size())) {
                    page_.paragraph(star_legend);
                }
                const Table first = first_means(table, by, measures);
                terminal_ += '\n' + plain_text(first) +
                             (has_star(first, by.size()) ? star_legend + '\n' : "");
            }
        };
        add(info_.conditions, main_measures(table));
        std::vector<Measure> slopes = slope_measures(table);
        std::erase_if(slopes, [&](const Measure& slope) {
            return slope.statistic == Statistic::log_slope &&
                   std::ranges::count(plans_, slope.name, &FigurePlan::measure) == 0;
        });
        if (!slopes.empty()) {
            add(table.conditions_for_slopes(), slopes);
        }
        terminal_ += finding_.empty() ? "" : '\n' + finding_ + '\n';
        terminal_ += verdicts_.empty() ? "" : '\n' + verdicts_;
        terminal_ += closing_.empty() ? "" : "\n";
    }

    void add_scorecard() {
        if (!info_.report.scorecard.empty()) {
            page_.heading("How far the observer has been tested");
            page_.paragraph(join(info_.report.scorecard, "\n"));
            closing_ += (closing_.empty() ? "\n" : "") + join(info_.report.scorecard, "\n") + '\n';
        }
    }

    void add_statistics(std::span<const Effects> all, std::vector<NamedFile>& files) {
        files.push_back({"statistics/anova.csv", csv_text(anova_table(all))});
        files.push_back({"statistics/contrasts.csv", csv_text(contrast_table(all))});
        if (std::ranges::all_of(all, [](const Effects& one) {
                return one.within.empty() && one.between.empty();
            })) {
            return;
        }
        page_.heading("Statistics");
        page_.paragraph(
            "Subjects are the unit. The folder statistics has these tables in full, and this text "
            "with the methods.");
        for (const Effects& effects : all) {
            add_effects(page_, effects, wording(),
                        &effects == all.data() || !info_.report.tests.empty());
        }
    }

    void add_methods(const MeasureTable& table, std::span<const Effects> all,
                     std::vector<NamedFile>& files) {
        const Methods methods = methods_of(table, all, captions_);
        page_.heading("Methods");
        page_.column();
        page_.paragraph(methods.text);
        page_.column();
        page_.paragraph(methods.references);
        Names parts{banner_, "Methods", methods.text, "Results"};
        for (const Effects& effects : all) {
            parts.push_back(results_text(effects, wording()));
        }
        files.push_back({"statistics/results.txt",
                         join(concat(parts, {"References", methods.references}), "\n\n") + '\n'});
    }

    void add_trials(const MeasureTable& table) {
        page_.heading("Trials");
        Table rows(Names{"Trials", "Count", "Share"});
        const auto add = [&](const std::string& name, std::size_t count) {
            if (count > 0) {
                rows.add({name, count,
                          fmt::format("{:.1f}%", 100 * static_cast<double>(count) /
                                                     static_cast<double>(table.records().size()))});
            }
        };
        for (std::size_t i = 0; i < outcome_names().size(); ++i) {
            add("ended as " + outcome_names()[i], table.outcomes()[i]);
        }
        add("left out of all measures but p_anticipated: a saccade came before the go signal",
            anticipations_in(table));
        add("left out of the primary saccade's measures: they have none",
            std::ranges::count(table.records(), 1, &Record::no_saccade));
        add("left out of response times and slopes: incorrect",
            std::ranges::count_if(table.records(), [](const Record& trial) {
                return trial.correct == 0 && !std::isnan(trial.rt_ms);
            }));
        add("left out of response times, error rates and slopes: cut off before the answer",
            std::ranges::count_if(table.records(), [](const Record& trial) {
                return trial.cut_off && std::isnan(trial.correct);
            }));
        add("left out of measures that need items: no display is attached",
            std::ranges::count_if(table.records(), [](const Record& trial) {
                return std::isnan(trial.scored_items);
            }));
        page_.table(rows);
    }

    const TrialSource& trials_;
    const ReportExtras& extras_;
    RunInfo info_;
    std::vector<FigurePlan> plans_;
    std::vector<std::vector<Curves>> other_curves_;  // for each, one for each plan
    Page page_;
    std::string terminal_;
    std::string banner_;
    std::string finding_;
    std::string verdicts_;
    std::string captions_;
    /// The observers of which the terminal has been told why they lack a curve. Once is enough.
    std::set<std::string> excused_;
    std::string closing_;
};

}  // namespace

Report report_on(const TrialSource& trials, const ReportExtras& extras) {
    return TrialsReport(trials, extras).make();
}

std::string describe_rules(const MeasureRules& rules) {
    return fmt::format(
        "The primary saccade is the first after the go event (by default time 0) that is at least "
        "{}° long and holds no "
        "blink. It is directed at the item that is nearest in direction, within {}°. A fixation is "
        "on an item within {}. Latencies are split into {} quantiles.",
        rules.min_amplitude_deg, rules.hit_angle_deg,
        rules.hit_radius_deg
            ? fmt::format("{}° of its centre (of its edge, for an area)", *rules.hit_radius_deg)
            : "1° of its edge",
        rules.latency_quantiles);
}

}  // namespace looknext

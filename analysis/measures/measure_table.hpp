#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "analysis/measures/measure.hpp"
#include "analysis/statistics/descriptive.hpp"
#include "data/levels.hpp"
#include "data/trial_source.hpp"

namespace looknext {

/// Splits a subject's trials within a group by their latency, like a factor with values from 1.
inline const std::string latency_quantile = "latency_quantile";

/// Only trials with these values of these factors count.
using Where = std::map<std::string, std::string>;

/// The trials that share the values of some factors, subject by subject in the order they were run.
struct TrialGroup {
    Levels levels;
    std::vector<const Record*> trials;
};

/// A measure in one group, for each subject that has it there.
struct SubjectValues {
    Levels levels;
    std::vector<std::uint32_t> subjects;  ///< rising indices into MeasureTable::subjects()
    std::vector<double> values;
    std::vector<std::size_t> trials;  ///< that each value rests on

    Estimate estimate() const { return estimate_of(values); }
};

/// One subject's value and the number of trials that it rests on.
std::pair<double, std::size_t> value_of(const Measure& measure,
                                        std::span<const Record* const> trials);
SubjectValues subject_values(const Measure& measure, const TrialGroup& group);
/// What each trial contributes (for a pooled measure, each of its events), leaving out those that
/// do not.
std::vector<double> trial_values(const Measure& measure, std::span<const Record* const> trials);
/// The group's trials, cut where the subject changes.
std::vector<std::span<const Record* const>> by_subject(const TrialGroup& group);

/// The scores of a run's trials, from which every measure is taken.
class MeasureTable {
public:
    using Add = std::function<void(const Trial&, const TrialScore&)>;

    /// `feed` passes each trial to its argument. Trials can then be grouped by the run's conditions
    /// and by those of `more_factors` that it has.
    MeasureTable(RunInfo info, const std::vector<std::string>& more_factors,
                 const std::function<void(const Add&)>& feed);
    explicit MeasureTable(const TrialSource& source,
                          const std::vector<std::string>& more_factors = {});
    /// Of open_results(folder). It is defined beside that, in looknext::io.
    explicit MeasureTable(const std::filesystem::path& folder,
                          const std::vector<std::string>& more_factors = {});

    const RunInfo& info() const { return info_; }
    const std::vector<std::string>& subjects() const { return subjects_; }
    const std::deque<Record>& records() const { return records_; }
    /// The number of trials with each Outcome.
    const std::vector<std::size_t>& outcomes() const { return outcomes_; }
    bool has(const Measure& measure) const;
    /// Whether some trial has one of these traits.
    bool is(Trait::Set traits) const { return (traits_ & traits) != 0; }
    /// Those of the scored items; of more than max_labels, the first that were met and one more.
    const std::set<std::string>& labels() const { return labels_; }
    static constexpr std::size_t max_labels = 50;

    /// In the order of their levels. `by` may hold latency_quantile. The groups point into the
    /// table.
    std::vector<TrialGroup> groups(const std::vector<std::string>& by,
                                   const Where& where = {}) const;
    /// The levels of groups({factor}, where), without a pass over the trials.
    Levels levels_of(const std::string& factor, const Where& where = {}) const;

    /// A measure in each group that has it. `by` may also hold the axis of a curve:
    /// `measure("p_found", {"set_size", "fixations"})`.
    std::vector<SubjectValues> measure(std::string_view name, const std::vector<std::string>& by,
                                       const Where& where = {}) const;

    /// The points of a curve that these trials reach.
    std::vector<int> points_of(const MeasureCurve& curve) const;
    /// The conditions without those that set the number of items: slopes are taken across these.
    std::vector<std::string> conditions_for_slopes() const;
    /// Those for a slope, and all conditions for any other measure.
    std::vector<std::string> conditions_for(const Measure& measure) const;

private:
    std::size_t index_of(const std::string& factor) const;
    /// For each of cells_.
    std::vector<bool> cells_that_count(const Where& where) const;
    std::vector<TrialGroup> groups_of_factors(const std::vector<std::string>& by,
                                              const Where& where) const;

    RunInfo info_;
    std::vector<std::string> factors_;  // the conditions first
    std::vector<Levels> cells_;
    std::vector<std::string> subjects_;
    std::deque<Record> records_;
    std::shared_ptr<DetailStore> details_ = std::make_shared<DetailStore>();
    std::set<std::string> labels_;
    Trait::Set traits_ = 0;
    std::vector<std::size_t> outcomes_ = std::vector<std::size_t>(outcome_names().size());
};

}  // namespace looknext

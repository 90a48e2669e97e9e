#pragma once

#include <set>

#include "analysis/compare/compare.hpp"

namespace looknext::comparing {

/// What a subject looks for on a picture, in words that are the same in every source. Empty for a
/// display that is no picture.
std::string sought_on_picture(const Scene& scene);

/// Which trials of several sources belong together.
class Matching {
public:
    /// Sources without a condition in common are an InputError.
    Matching(const std::vector<TrialSource>& sources, const CompareOptions& options);

    const std::vector<std::string>& conditions() const { return conditions_; }
    /// Empty where displays are matched by their scenes.
    const std::vector<std::string>& display_factors() const { return display_factors_; }
    const std::vector<std::string>& notes() const { return notes_; }

    /// Whether a trial of the source with this index passes CompareOptions::where. If so, its
    /// conditions and display factors are respelled as the sources before it have them. The
    /// functions below take such trials.
    bool admit(Trial& trial, std::size_t source) const;
    /// Whether every source has its condition and, if factors name the display, that too.
    bool is_shared(const Trial& trial, const RunInfo& info) const;
    /// Equal for trials of the same display; empty if that is not known.
    std::string display_of(const Trial& trial, const RunInfo& info,
                           const std::string& scene_id) const;

    /// The reference's factors that set trials on one display apart, as "task = search": the
    /// conditions and any that names a task. Those that some source lacks are `unshared`.
    struct Task {
        std::string shared;
        std::string unshared;
    };
    Task task_of(const Trial& trial, const RunInfo& info) const;
    /// Whether a source has several tasks that the reference cannot tell apart.
    bool mixes_tasks(std::size_t source) const { return mixing_.contains(source); }
    /// Whether some source shows one picture with different things to look for.
    bool targets_differ() const { return targets_differ_; }

private:
    /// What becomes of the levels in one factor column. Those that it lacks are not wanted.
    using Spelling = std::map<std::string, std::string>;

    void join_levels(const std::vector<TrialSource>& sources);
    void choose_display_factors(const std::vector<TrialSource>& sources);
    void choose_conditions(const std::vector<TrialSource>& sources, const CompareOptions& options);
    void choose_task_factors(const std::vector<TrialSource>& sources);
    Levels key_of(const Trial& trial, const RunInfo& info) const;

    Where where_;
    std::vector<std::string> display_factors_;
    std::vector<std::string> conditions_;
    std::vector<std::string> task_factors_;
    std::vector<std::string> unshared_task_factors_;
    std::set<std::size_t> mixing_;
    bool targets_differ_ = false;
    /// For each source, by column.
    std::vector<std::map<std::size_t, Spelling>> spellings_;
    std::set<Levels> shared_conditions_;
    std::set<std::string> shared_displays_;
    std::vector<std::string> notes_;
};

}  // namespace looknext::comparing

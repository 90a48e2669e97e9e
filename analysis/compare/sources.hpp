#pragma once

#include "analysis/compare/matching.hpp"

namespace looknext::comparing {

/// A trial's fixations whose place is known.
struct Scanpath {
    std::string subject;
    std::vector<Fixation> fixations;
    bool has_start = false;
    /// Unset where the display has fewer than two scored items.
    std::optional<std::vector<int>> items;
    /// Those of chosen() that maps are made of and scored on: all that are not off the screen.
    std::vector<Fixation> on_screen;

    std::span<const Fixation> chosen() const {
        return std::span(fixations).subspan(has_start ? 1 : 0);
    }
};

/// In a display's key, what follows this is the part of the task that only some sources know.
inline constexpr char task_mark = '\x1f';

/// A source's trials that count, under the comparison's rules.
struct ScoredSource {
    std::string label;
    /// As TrialSource::name() has it.
    std::string name;
    MeasureTable table;
    /// How many trials were left out, by reason.
    std::map<std::string, std::size_t> left_out;
    /// By display and task: a random sample if there are many.
    std::map<std::string, std::vector<Scanpath>> scanpaths;

    /// For one of the reference's keys. A source that knows of no tasks answers for each.
    const std::vector<Scanpath>& scanpaths_on(const std::string& display) const;
};

/// All that the parts of a comparison work on.
struct Compared {
    /// `given` starts with the reference. `progress` advances with each.
    Compared(const std::vector<TrialSource>& given, const CompareOptions& chosen,
             Progress& progress);

    const ScoredSource& reference() const { return sources.front(); }
    /// The sources are the reference, the others, and last the chance observer: the reference's own
    /// displays, with gaze that is uniform over the screen and the timing of a random trial.
    std::size_t chance() const { return sources.size() - 1; }

    CompareOptions options;
    Matching matching;
    MeasureRules rules;
    std::vector<ScoredSource> sources;
    /// The reference's, if it is known.
    std::optional<Screen> screen;
    /// Of the reference's screen or, if that is unknown, of where its subjects looked.
    PointDeg half_extent;
    /// The scenes of the reference's first few displays.
    std::map<std::string, std::shared_ptr<const Scene>> sample_scenes;
};

}  // namespace looknext::comparing

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/run_info.hpp"
#include "stimuli/scene.hpp"

namespace looknext {

/// What is known of a screen: its size, and either of the two scales.
struct Geometry {
    struct Pixels {
        int width = 0;
        int height = 0;
        friend bool operator==(const Pixels&, const Pixels&) = default;
    };
    std::optional<Pixels> pixels;
    std::optional<double> pixels_per_degree;
    std::optional<Screen::Physical> physical;
};

/// How a file writes places on the screen. What is unset is as its format has it.
struct Axes {
    /// A share is of the screen's width or height. PsychoPy's norm is of half of each, and its
    /// height of the height alone.
    enum class Unit { px, deg, share, norm, height, cm, mm };
    enum class Origin { top_left, bottom_left, center };
    std::optional<Unit> unit;
    std::optional<Origin> origin;
    std::optional<bool> y_is_up;

    bool is_given() const { return unit || origin || y_is_up; }
};

enum class Eye { left, right };

struct ColumnMapping {
    std::string name;    ///< ours: a gaze field, or a factor
    std::string column;  ///< the file's
};

/// COLUMN=VALUE or COLUMN!=VALUE.
struct RowFilter {
    std::string column;
    std::string value;
    bool negated = false;
    /// Only the value as it is written matches.
    bool exact = false;
};

/// The displays of an experiment, for trials that were recorded elsewhere.
struct DisplaySource {
    /// The variables of a trial, by name.
    using Values = std::map<std::string, std::string>;

    /// The experiment's name, screen, conditions, rules, report plan, hashes and description.
    RunInfo info;
    /// The factors that the display depends on.
    std::vector<std::string> needed_factors;
    /// The scene for a trial's variables. A needed factor that is absent takes its value from the
    /// experiment if it has only one there. Otherwise, and for a display that is drawn at random,
    /// this is an InputError. Equal variables give the same pointer.
    std::function<std::shared_ptr<const Scene>(const Values&)> scene;
    /// The experiment's [variables] that involve no draw, and their values for a trial (empty
    /// where the trial's variables do not settle them). They are factors like any other.
    std::vector<std::string> derived_factors;
    std::function<std::vector<std::string>(const Values&)> derived;
    /// Gives a display from elsewhere the experiment's rule and go signal. Empty if it states none.
    std::function<Scene(const Scene&, const Values&)> instructed;
};

/// docs/import.md explains each. An empty string means "not given".
struct ImportOptions {
    std::vector<std::filesystem::path> files;
    std::string format;
    std::string encoding = "UTF-8";
    std::optional<char> separator;
    std::optional<std::size_t> header_line;
    Geometry geometry;
    Axes axes;

    std::optional<Eye> eye;
    std::string trial_start;
    std::string trial_end;
    std::string onset;
    /// A number of ms, or a variable's name.
    std::string onset_delay;
    std::optional<double> ms_per_time_unit;
    bool detect_events = false;
    double min_fixation_ms = 0;

    std::string subject;
    std::vector<ColumnMapping> mappings;
    std::vector<RowFilter> filters;
    std::vector<std::string> message_patterns;
    std::string file_pattern;

    std::optional<DisplaySource> experiment;
    std::vector<std::filesystem::path> logs;
    std::optional<ColumnMapping> log_key;
    std::filesystem::path item_table;
    std::filesystem::path pictures;
    std::string target_area = "target";

    std::string name;
    bool simulated = false;
    std::optional<std::vector<std::string>> conditions;
    MeasureRules rules;
    /// The options as they were typed, for run.json.
    std::vector<std::string> typed;
};

}  // namespace looknext

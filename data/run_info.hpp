#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/screen.hpp"

namespace looknext {

/// The rules that turn gaze into measures, for people and models alike.
struct MeasureRules {
    /// The primary saccade is the first after time 0 that is this long and holds no blink.
    double min_amplitude_deg = 1;
    /// A fixation is on the nearest scored item whose centre is this close. Unset, it is on an
    /// item within 1 degree of the item's edge.
    std::optional<double> hit_radius_deg;
    /// A saccade is directed at the item that is nearest in direction, if within this angle.
    double hit_angle_deg = 15;
    int latency_quantiles = 4;

    friend bool operator==(const MeasureRules&, const MeasureRules&) = default;
};

/// A curve from elsewhere that is drawn on a figure: people's means, with their citation.
struct ReferenceCurve {
    std::string label;
    std::string source;
    /// The value of each factor of FigurePlan::by, if it belongs to one curve.
    std::vector<std::string> series;
    std::vector<double> x;
    std::vector<double> mean;
    std::vector<double> sem;  ///< may be empty
    /// In place of `x`, for a factor whose values are words.
    std::vector<std::string> words;

    /// Either of those, as text.
    std::vector<std::string> levels() const;
};

/// What people's data allow of a figure's curves. docs/scorecard.md explains each kind.
struct Limit {
    enum class Kind { rms, rms_of_steps, within, steps_within, sd_within, minus, over, exceeds };
    Kind kind = Kind::within;
    double low = -infinity;
    double high = infinity;
    /// The points that it holds for, by the values of factors. The key "measure" names another
    /// measure than the figure's.
    std::map<std::string, std::string> at;
    /// In the same way, what differs for the point that each is set against.
    std::map<std::string, std::string> other;
};

/// How a figure looks. What is empty or 0 is chosen to suit it.
struct FigureStyle {
    std::string x_title;
    std::string y_title;
    /// The two ends of an axis.
    std::vector<double> x_range;
    std::vector<double> y_range;
    /// In print, of the whole figure.
    double width_mm = 0;
    double height_mm = 0;
    /// "within", "between", "sem" or "none".
    std::string error_bars;
};

/// One curve figure of a report.
struct FigurePlan {
    std::string title;
    std::string measure;
    std::string x;  ///< a factor, "latency_quantile", or "latency_ms" for a smooth curve
    /// Factors, or "latency_quantile": each combination of their values is a curve.
    std::vector<std::string> by;
    /// Only trials with these factor values count.
    std::map<std::string, std::string> where;
    std::string status;  ///< "fitted", "predicted" or empty
    /// "rises", "falls" or empty: the direction expected from the first x to the last. The report
    /// says whether it holds.
    std::string expect;
    std::string caption;
    std::vector<ReferenceCurve> references;
    std::vector<Limit> limits;
    /// Its name on the scorecard, if it is a row of that.
    std::string effect;
    /// Where the direction and the limits come from.
    std::string source;
    /// Factors: each combination of their values is a panel.
    std::vector<std::string> panels;
    FigureStyle style;
};

/// The user's own words, for figures and sentences. Tables keep the names of the design.
struct Wording {
    /// By the name of a factor or a measure.
    std::map<std::string, std::string> titles;
    /// By factor, then by level.
    std::map<std::string, std::map<std::string, std::string>> levels;
};

struct ReportPlan {
    std::string title;
    std::string description;
    /// With none, the report chooses the measures that the trials have.
    std::vector<FigurePlan> figures;
    /// Other observers on the same displays, whose curves are drawn on the same axes. Their results
    /// are in subfolders of these names.
    std::vector<std::string> comparison_observers;
    /// Sentences on the rows of the scorecard that bear on the run.
    std::vector<std::string> scorecard;
    Wording wording;
    /// The measures that are tested, the main one first. With none, the report chooses.
    std::vector<std::string> tests;
    /// "screen", or "target" for landings that are turned to a common axis. Empty to suit the data.
    std::string landings;
};

/// The SHA-256 of files, by absolute path.
using FileHashes = std::map<std::string, std::string>;

/// Where a set of trials came from, and how it is analysed. A results folder has it as run.json.
struct RunInfo {
    std::string name;
    bool simulated = true;
    /// The observer's name, or the format that people's data came in.
    std::string source;
    std::optional<std::uint64_t> seed;
    Screen screen;
    /// False for data that came in degrees with no screen. The tables then give no pixels.
    bool screen_known = true;
    /// The factor columns of trials.csv.
    std::vector<std::string> factors;
    /// The factors that the summary is split by. The rest, such as a drawn angle or a block
    /// number, are pooled.
    std::vector<std::string> conditions;
    /// The experiment with all defaults filled in, or the import's settings, as a JSON object.
    std::string experiment_json = "{}";
    FileHashes input_hashes;
    /// What the reader of the results should know. The terminal and the report repeat it.
    std::vector<std::string> notes;
    MeasureRules rules;
    ReportPlan report;
    /// A fingerprint of the maths library that simulated the trials; empty for people.
    std::string arithmetic;
};

}  // namespace looknext

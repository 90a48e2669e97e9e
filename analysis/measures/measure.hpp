#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/measures/details.hpp"
#include "data/trial.hpp"
#include "data/trial_score.hpp"

/// The catalogue of measures. docs/results.md defines each in words.
namespace looknext {

/// A chance in two bytes, or NaN.
class SmallShare {
public:
    SmallShare() = default;
    explicit SmallShare(double share)
        : steps_(share >= 0 ? static_cast<std::uint16_t>(std::lround(share * whole)) : unknown) {}
    double value() const { return steps_ == unknown ? missing : steps_ / whole; }

private:
    static constexpr double whole = 50000;
    static constexpr std::uint16_t unknown = 0xFFFF;
    std::uint16_t steps_ = unknown;
};

/// A trial as MeasureTable holds it: in single precision, so that a million take 128 MB.
struct Record : BasicScore<float> {
    /// Against the subject's single-item trials.
    float latency_cost_ms = none;
    float pair_position_calibrated = none;
    /// The chance that motor noise alone makes this landing count as averaging.
    SmallShare averaging_baseline;
    SmallShare calibrated_baseline;
    std::uint32_t subject = 0;
    std::uint32_t cell : 28 = 0;  ///< stands for the values of the factors
    /// A limit ended the trial, whether the design meant it to or not.
    bool at_limit : 1 = false;
    /// The answer is known, and could have been wrong.
    bool judged : 1 = false;
    /// The trial asks for an answer, and TrialScore::cut_off is known.
    bool asks_answer : 1 = false;
    bool cut_off : 1 = false;
    Details details;
};

static_assert(sizeof(Record) <= 128);

/// How a subject's trials become one value.
enum class Statistic {
    mean,
    sd,
    percentile,
    slope,      ///< least squares, of the mean at each number of scored items on that number
    log_slope,  ///< the same on its natural logarithm
};

inline double no_value(const Record& /*trial*/, int /*n*/) {
    return missing;
}

struct Measure {
    std::string name;
    std::string label;  ///< for an axis, with the unit
    /// What a trial contributes, or NaN.
    double (*of_trial)(const Record& trial, int n) = no_value;
    Statistic statistic = Statistic::mean;
    /// It lies between 0 and 1.
    bool is_share = false;
    /// The number in a name such as found_within_3, or what stands for a label.
    int n = 0;
    /// More values of a trial, one for each of its fixations or saccades. A subject's are pooled.
    std::span<const float> (*of_events)(const Record& trial, int n) = nullptr;
    /// It is in a summary, unasked, if some trial has one of these, or if there are none.
    Trait::Set needs = 0;

    bool is_slope() const {
        return statistic == Statistic::slope || statistic == Statistic::log_slope;
    }
    bool has_value_in(const Record& trial) const {
        return !std::isnan(of_trial(trial, n)) ||
               (of_events != nullptr && !of_events(trial, n).empty());
    }
};

/// The measures that are not points of a curve.
const std::vector<Measure>& plain_measures();
/// p_first_LABEL and dwell_LABEL_ms.
Measure first_on_label(std::string_view label);
Measure dwell_on_label(std::string_view label);

/// A measure with an axis of its own, such as p_found over "fixations". Each point is a Measure.
struct MeasureCurve {
    std::string x;
    std::string x_label;
    Measure whole;
    /// A point's name is these around its number.
    std::string prefix;
    std::string suffix;
    std::vector<int> points;
    /// If set, the curve ends at the greatest value that this has for any of its trials.
    double (*reach)(const Record& trial) = nullptr;

    Measure at(int n) const;
};
const std::vector<MeasureCurve>& measure_curves();
bool is_whole_curve(std::string_view measure);

/// A plain measure, one of a label, a point of a curve, or a whole curve (with n = 0).
std::optional<Measure> find_measure(std::string_view name);
/// The same, where an unknown name is an InputError that suggests the nearest.
Measure measure_named(std::string_view name);

/// Whether no factor can have this name of a measure or an axis. The names that came after 0.1.0
/// are free, as its users may have taken them.
bool is_reserved_measure(std::string_view name);

/// The curve of this measure whose axis is among `axes`; null for a measure that is no curve. A
/// curve without its axis is an InputError.
const MeasureCurve* curve_of(std::string_view measure, std::span<const std::string> axes);

}  // namespace looknext

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/levels.hpp"
#include "data/trial.hpp"

namespace looknext {

/// A trial's variables, in the file's order. Names are matched with same_name().
class RecordedVariables {
public:
    struct Entry {
        std::string name;
        std::string value;
    };

    const std::string* find(std::string_view name) const;
    void set(std::string_view name, std::string value);
    /// For a name that is known to be new.
    void append(std::string name, std::string value) {
        entries_.push_back({std::move(name), std::move(value)});
    }
    /// Removes the variable and gives its value.
    std::optional<std::string> take(std::string_view name);
    const std::vector<Entry>& entries() const { return entries_; }
    std::vector<std::string> names() const;

private:
    std::vector<Entry> entries_;
};

/// What a source knows of a trial's time 0, on the clock of its events.
struct TrialClock {
    /// Time 0 unless --onset says otherwise: the trial's marker, or 0 in a table.
    double start_ms = 0;
    /// When the marker or the column of --onset, or else the format's own, has it.
    std::optional<double> onset_ms;
    /// The source has markers, so a trial without that of --onset is only dropped.
    bool has_markers = false;
    /// Events from here on are kept although they end before time 0.
    double keep_from_ms = infinity;
};

/// A trial as a reader finds it: in degrees and ms, but without its number, factors and time 0.
struct RecordedTrial : Trial {
    /// What the file calls the trial, if anything.
    std::string label;
    RecordedVariables variables;
    /// In a table without coordinates, the item of each fixation after the first.
    std::vector<int> visited_items;
    /// Or the item that its one saccade went to.
    std::optional<int> landing_item;
    TrialClock clock;
    /// From a continuous recording, these wait for time 0, which a log may be needed for. The first
    /// gives the trial its events from `from_ms` on, and the second tells what was on the screen.
    std::function<void(RecordedTrial&, double from_ms, double zero_ms)> take_events;
    std::function<std::shared_ptr<const Scene>(double zero_ms, bool zero_is_onset)> shown;
    /// The source lists no saccades, so they are taken to lie between the fixations.
    bool lacks_saccades = false;
    /// It lists only saccades, so fixations are taken to lie around them.
    bool lacks_fixations = false;
    /// It gives the start of the trial by convention, and not as a recorded fixation.
    bool start_is_implied = false;
    bool start_is_unknown = false;
    /// Why the trial is dropped, if it is. It still counts, so that the others keep their numbers.
    std::string_view fault;
    /// "FILE:LINE", for messages.
    std::string origin;
};

/// Takes off the rounding error of seconds turned into ms, and of sums of decimals.
inline double in_whole_us(double time_ms) {
    return std::round(time_ms * 1000) / 1000;
}

/// A whole number from 1 up.
std::optional<int> parse_ordinal(std::string_view text);
/// 1 or 0, true or false, yes or no.
std::optional<bool> parse_truth(std::string_view text);

}  // namespace looknext

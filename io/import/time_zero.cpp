#include "io/import/time_zero.hpp"

#include <algorithm>

#include "analysis/measures/hits.hpp"
#include "core/text.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

/// Nothing without such a variable, and NaN if it is empty. A name that ends in _s is of seconds.
std::optional<double> time_in(const RecordedTrial& trial, const std::string& name,
                              std::string_view option) {
    const std::string* value = trial.variables.find(name);
    if (value == nullptr) {
        return std::nullopt;
    }
    const auto number = parse_number(*value);
    if (!number && !is_missing_number(*value)) {
        throw InputError("{}: {} = '{}': {} needs a time", trial.origin, name, excerpt(*value),
                         option);
    }
    return number.value_or(missing) * (lower_case(name).ends_with("_s") ? 1000 : 1);
}

double onset_ms(RecordedTrial& trial, ImportContext& context) {
    const std::string& name = context.options.onset;
    const TrialClock& clock = trial.clock;
    if (clock.onset_ms || name.empty()) {
        return clock.onset_ms.value_or(clock.start_ms);
    }
    if (const auto time_ms = time_in(trial, name, "--onset")) {
        ++context.onsets_from_variables;
        trial.variables.take(name);
        // It counts from the trial's start, unless it is plainly on the tracker's clock.
        constexpr double longest_foreperiod_ms = 60000;
        const bool is_absolute = clock.start_ms > longest_foreperiod_ms &&
                                 *time_ms > clock.start_ms - longest_foreperiod_ms / 2;
        return *time_ms + (is_absolute ? 0 : clock.start_ms);
    }
    if (clock.has_markers) {
        return missing;
    }
    if (const auto constant_ms = parse_number(name)) {
        return clock.start_ms + *constant_ms;
    }
    throw InputError("{}: no column or variable '{}' for --onset; {}", trial.origin, name,
                     suggestion(name, trial.variables.names()));
}

/// An event without a duration lasts until the next of its kind.
template <class Event>
std::size_t erase_before(double time_ms, std::vector<Event>& events) {
    const auto is_early = [&](const Event& event) {
        const double end_ms = std::isnan(event.duration_ms) && &event != &events.back()
                                  ? (&event + 1)->onset_ms
                                  : event.onset_ms + event.duration_ms;
        return event.onset_ms < time_ms && end_ms <= time_ms;
    };
    const auto first_kept = std::ranges::find_if_not(events, is_early);
    const std::size_t count = first_kept - events.begin();
    events.erase(events.begin(), first_kept);
    return count;
}

std::vector<Fixation> fixations_around(const std::vector<Saccade>& saccades) {
    std::vector<Fixation> fixations;
    for (const Saccade& saccade : saccades) {
        if (fixations.empty()) {
            fixations.push_back({saccade.start, saccade.onset_ms < 0 ? missing : 0});
        }
        fixations.back().duration_ms = saccade.onset_ms - fixations.back().onset_ms;
        fixations.push_back({saccade.end, saccade.onset_ms + saccade.duration_ms});
    }
    return fixations;
}

/// No blink, and no stretch of lost gaze between two fixations.
bool is_seen(const Saccade& saccade) {
    constexpr double longest_saccade_ms = 150;
    return !saccade.blink && !is_lost(saccade.start) && !(saccade.duration_ms > longest_saccade_ms);
}

/// Trackers take a moment to report their first event. After longer, a saccade may have been
/// missed: the one that led to the first event or, if the eye is still at home, one there and back.
void mark_unknown_start(RecordedTrial& trial, double start_ms) {
    constexpr double lag_ms = 30;
    constexpr double lag_at_home_ms = 100;
    constexpr double home_deg = 2;
    Fixation first = trial.fixations[0];
    const auto seen = std::ranges::find_if(trial.saccades, [&](const Saccade& saccade) {
        return is_seen(saccade) || !(saccade.onset_ms < first.onset_ms);
    });
    const bool begins_in_saccade = seen != trial.saccades.end() && seen->onset_ms < first.onset_ms;
    if (begins_in_saccade) {
        first = {seen->start, seen->onset_ms};
    }
    const bool is_at_home =
        distance_deg(first.position, home_position(trial.scene.get())) < home_deg;
    trial.start_is_unknown = first.onset_ms - start_ms > (is_at_home ? lag_at_home_ms : lag_ms);
    if (begins_in_saccade && first.onset_ms > start_ms) {
        trial.fixations.insert(trial.fixations.begin(), {first.position});
    }
    if (trial.start_is_unknown) {
        const PointDeg unknown{missing, missing};
        trial.saccades.insert(trial.saccades.erase(trial.saccades.begin(), seen),
                              {unknown, is_at_home ? unknown : first.position});
        trial.fixations.insert(trial.fixations.begin(), {unknown});
    }
}

void drop_short_fixations(RecordedTrial& trial, ImportContext& context) {
    const auto is_short = [&](const Fixation& fixation) {
        return fixation.duration_ms < context.options.min_fixation_ms;
    };
    const auto end = std::remove_if(trial.fixations.begin() + 1, trial.fixations.end(), is_short);
    const std::size_t count = trial.fixations.end() - end;
    context.dropped.add("fixations shorter than --min-fixation-ms", count);
    trial.fixations.erase(end, trial.fixations.end());
    if (count > 0 && trial.lacks_saccades) {
        trial.saccades.clear();
        trial.saccades = saccades_of(trial);
    }
}

}  // namespace

double time_zero_ms(RecordedTrial& trial, ImportContext& context) {
    const std::string& delay = context.options.onset_delay;
    double zero_ms = onset_ms(trial, context);
    if (std::isnan(zero_ms)) {
        trial.fault = trial.clock.has_markers ? "trials without the --onset marker"
                                              : "trials without a time for --onset";
    }
    if (delay.empty() || !trial.fault.empty()) {
        return zero_ms;
    }
    const auto delay_ms =
        parse_number(delay).or_else([&] { return time_in(trial, delay, "--onset-delay-ms"); });
    zero_ms += delay_ms.value_or(missing);
    if (std::isnan(zero_ms)) {
        trial.fault = "trials without a time for --onset-delay-ms";
    }
    return zero_ms;
}

void count_from(double zero_ms, RecordedTrial& trial, ImportContext& context) {
    const double start_ms = std::min(0.0, go_time_ms(trial));
    const double from_ms = std::min(zero_ms + start_ms, trial.clock.keep_from_ms);
    if (trial.take_events) {
        trial.take_events(trial, from_ms, zero_ms);
    }
    if (trial.lacks_saccades) {
        trial.saccades = saccades_of(trial);
    }
    const std::size_t saccades = erase_before(from_ms, trial.saccades);
    context.dropped.add("fixations that ended before the display's onset",
                        erase_before(from_ms, trial.fixations));
    context.dropped.add("saccades that ended before the display's onset",
                        trial.lacks_saccades ? 0 : saccades);
    for (Saccade& saccade : trial.saccades) {
        saccade.onset_ms = in_whole_us(saccade.onset_ms - zero_ms);
    }
    for (Fixation& fixation : trial.fixations) {
        fixation.onset_ms = in_whole_us(fixation.onset_ms - zero_ms);
    }
    if (trial.lacks_fixations) {
        trial.fixations = fixations_around(trial.saccades);
    }
    if (trial.fixations.empty()) {
        return;
    }
    drop_short_fixations(trial, context);
    if (trial.start_is_implied) {
        trial.fixations[0].onset_ms = 0;
    } else if (!trial.lacks_fixations) {
        mark_unknown_start(trial, start_ms);
    }
}

}  // namespace looknext

#pragma once

#include <span>

#include "io/import/context.hpp"

namespace looknext {

/// The fixations, saccades and blinks of a continuous recording, on its own clock, waiting to be
/// given to trials. What no trial takes is counted as dropped, with the reason.
class EventStream {
public:
    struct Window {
        double begin_ms = -infinity;
        /// What ended before this is left out.
        double from_ms = -infinity;
        double end_ms = infinity;
    };

    explicit EventStream(ImportContext& context) : context_(context) {}

    void add(const Fixation& fixation);
    void add(const Saccade& saccade);
    /// A saccade that touches it is the lid's.
    void add_blink(double onset_ms, double duration_ms);
    /// Nothing was recorded for a while, so no saccade leads to the next fixation.
    void pause() { last_fixation_.reset(); }

    std::size_t size() const { return events_.size(); }
    bool has_event_within(double from_ms, double to_ms, bool must_be_fixation = false);
    /// Gives the trial every event that overlaps the window. One that straddles two trials goes to
    /// both.
    void fill(Trial& trial, const Window& window);
    void discard_before(double time_ms);

    /// For a source without saccades, whose fixations come in order: one lies between each two.
    bool bridges_fixations = false;

private:
    enum class Fate { outside, before_onset, kept };
    struct Event {
        Saccade span;  ///< of a fixation, only the start and the times
        bool is_fixation = false;
        Fate fate = Fate::outside;

        double begin_ms() const { return span.onset_ms; }
        double end_ms() const {
            return span.onset_ms + (span.duration_ms > 0 ? span.duration_ms : 0);
        }
    };
    /// Those that overlap the time, among a few that ended just before it.
    std::span<Event> around(double from_ms, double to_ms);
    bool touches_blink(const Event& event) const;

    ImportContext& context_;
    std::vector<Event> events_;
    bool is_sorted_ = true;
    /// When each began, by its end.
    std::map<double, double> blinks_;
    std::optional<Fixation> last_fixation_;
};

}  // namespace looknext

#include "io/recording/event_stream.hpp"

#include <algorithm>
#include <span>

namespace looknext {

void EventStream::add(const Fixation& fixation) {
    context_.read.add("fixations");
    if (is_lost(fixation.position)) {
        context_.dropped.add("fixations without a position");
        return;
    }
    if (bridges_fixations && last_fixation_) {
        const double onset_ms =
            std::fmin(last_fixation_->onset_ms + last_fixation_->duration_ms, fixation.onset_ms);
        events_.push_back({{last_fixation_->position, fixation.position, onset_ms,
                            fixation.onset_ms - onset_ms}});
    }
    last_fixation_ = fixation;
    events_.push_back({{fixation.position, {}, fixation.onset_ms, fixation.duration_ms}, true});
    is_sorted_ = false;
}

void EventStream::add(const Saccade& saccade) {
    context_.read.add("saccades");
    events_.push_back({saccade});
    is_sorted_ = false;
}

void EventStream::add_blink(double onset_ms, double duration_ms) {
    context_.read.add("blinks");
    blinks_[onset_ms + (duration_ms > 0 ? duration_ms : 0)] = onset_ms;
}

bool EventStream::touches_blink(const Event& event) const {
    const auto blink = blinks_.lower_bound(event.begin_ms());
    return blink != blinks_.end() && blink->second <= event.end_ms();
}

std::span<EventStream::Event> EventStream::around(double from_ms, double to_ms) {
    if (!std::exchange(is_sorted_, true)) {
        std::ranges::stable_sort(events_, {}, &Event::begin_ms);
    }
    constexpr std::ptrdiff_t most_overlapping = 3;
    auto first = std::ranges::lower_bound(events_, from_ms, {}, &Event::begin_ms);
    first -= std::min(most_overlapping, first - events_.begin());
    return {first, std::ranges::lower_bound(first, events_.end(), to_ms, {}, &Event::begin_ms)};
}

bool EventStream::has_event_within(double from_ms, double to_ms, bool must_be_fixation) {
    return std::ranges::any_of(around(from_ms, to_ms), [&](const Event& event) {
        return (event.is_fixation || !must_be_fixation) &&
               (event.begin_ms() >= from_ms || event.end_ms() > from_ms);
    });
}

void EventStream::fill(Trial& trial, const Window& window) {
    const double begin_ms = std::min(window.begin_ms, window.from_ms);
    for (Event& event : around(begin_ms, window.end_ms)) {
        const auto ended_before = [&](double time_ms) {
            return event.end_ms() <= time_ms && event.begin_ms() < time_ms;
        };
        if (ended_before(window.from_ms)) {
            event.fate =
                std::max(event.fate, ended_before(begin_ms) ? Fate::outside : Fate::before_onset);
            continue;
        }
        event.fate = Fate::kept;
        if (event.is_fixation) {
            trial.fixations.push_back({event.span.start, event.begin_ms(), event.span.duration_ms});
        } else {
            trial.saccades.push_back(event.span);
            trial.saccades.back().blink = event.span.blink || touches_blink(event);
        }
    }
}

void EventStream::discard_before(double time_ms) {
    std::erase_if(events_, [&](const Event& event) {
        if (event.end_ms() >= time_ms) {
            return false;
        }
        if (event.fate != Fate::kept && (event.is_fixation || !bridges_fixations)) {
            context_.dropped.add(fmt::format("{} {}", event.is_fixation ? "fixations" : "saccades",
                                             event.fate == Fate::outside
                                                 ? "outside the trials"
                                                 : "that ended before the display's onset"));
        }
        return true;
    });
    blinks_.erase(blinks_.begin(), blinks_.lower_bound(time_ms));
}

}  // namespace looknext

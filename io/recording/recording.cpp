#include "io/recording/recording.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/recording/markers.hpp"
#include "io/tables/text_input.hpp"

namespace looknext {
namespace {

/// Events and messages that wait before any trial is handed over, and the most that may wait.
constexpr std::size_t batch = 100000;
constexpr std::size_t max_waiting = 5000000;

bool is_from_eyelink(std::string_view word) {
    constexpr std::array<std::string_view, 10> prefixes{
        "!",        "ELCL",   "RECCFG",       "THRESHOLDS", "PUPIL_DATA",
        "VALIDATE", "CAMERA", "DRIFTCORRECT", "RETRACE",    "ERROR"};
    return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

void fill_in(const RecordedTrial& facts, RecordedTrial& trial) {
    trial.subject = trial.subject.empty() ? facts.subject : trial.subject;
    trial.label = trial.label.empty() ? facts.label : trial.label;
    trial.scene = trial.scene ? trial.scene : facts.scene;
    for (const auto& [name, value] : facts.variables.entries()) {
        if (const std::string* known = trial.variables.find(name);
            known == nullptr || known->empty()) {
            trial.variables.set(name, value);
        }
    }
}

}  // namespace

Recording::Recording(const std::filesystem::path& file, ImportContext& context)
    : events(context),
      samples(file.string(), events, context),
      subject(context.subject_of(file)),
      file_(file),
      context_(context),
      release_at_(batch),
      earlier_onsets_from_variables_(context.onsets_from_variables) {
    if (!context.options.trial_start.empty()) {
        opening_kind_ = Kind::trial_id;
    }
}

void Recording::add(Marker marker) {
    marker.block = blocks_ + (in_block_ ? 0 : 1);
    marker.block_start_ms = in_block_ ? block_start_ms_ : missing;
    marks_.push_back(std::move(marker));
}

void Recording::start_block(double time_ms, std::size_t line) {
    samples.finish();
    in_block_ = true;
    block_start_ms_ = time_ms;
    ++blocks_;
    add({Kind::block, time_ms, "", line});
}

void Recording::open_section(double time_ms, Facts facts, double end_ms) {
    if (!context_.options.trial_start.empty()) {
        return;
    }
    // The marker of a display may be written just before its first sample.
    constexpr double lead_ms = 50;
    const auto first_own = std::ranges::find_if(marks_.rbegin(), marks_.rend(),
                                                [&](const Marker& mark) {
                                                    return mark.kind < Kind::onset ||
                                                           !(mark.time_ms > time_ms - lead_ms &&
                                                             mark.time_ms <= time_ms);
                                                })
                               .base() -
                           marks_.begin();
    add({Kind::section, time_ms, "", 0, std::move(facts), end_ms});
    std::rotate(marks_.begin() + first_own, marks_.end() - 1, marks_.end());
}

void Recording::close_section(double time_ms) {
    if (context_.options.trial_start.empty()) {
        add({Kind::end, time_ms});
    }
}

void Recording::add_facts(Facts facts) {
    add({Kind::facts, missing, "", 0, std::move(facts)});
}

std::optional<std::pair<Recording::Kind, std::string_view>> Recording::classify(
    std::string_view text) const {
    const ImportOptions& options = context_.options;
    const auto unless = [&](const std::string& option, std::string_view marker) {
        return option.empty() && has_eyelink_markers ? marker : std::string_view();
    };
    const std::array<std::pair<Kind, std::string_view>, 8> markers{{
        {Kind::trial_id, options.trial_start},
        {Kind::end, options.trial_end},
        {Kind::trial_id, unless(options.trial_start, "TRIALID")},
        {Kind::start_trial, unless(options.trial_start, "start_trial")},
        {Kind::end, unless(options.trial_end, "TRIAL_RESULT")},
        {Kind::end, unless(options.trial_end, "stop_trial")},
        {Kind::onset, unless(options.onset, "SYNCTIME")},
        {Kind::onset, unless(options.onset, "display_onset")},
    }};
    for (const auto& [kind, marker] : markers) {
        if (const auto rest = after_marker(text, marker)) {
            return std::pair{kind, *rest};
        }
    }
    return std::nullopt;
}

// One message may be several things: the opening of a trial, its onset, and its variables.
void Recording::add_message(double time_ms, std::string_view text, std::size_t line, Facts facts,
                            double end_ms) {
    const std::size_t before = marks_.size();
    if (const auto found = classify(text)) {
        add({found->first, time_ms, std::string(found->second), line,
             found->first == Kind::trial_id ? facts : nullptr, end_ms});
        ends_ += found->first == Kind::end ? 1 : 0;
    }
    if (const auto delay_ms = delay_if_onset(text, context_.options.onset)) {
        add({Kind::onset, time_ms + *delay_ms, "", line, std::move(facts)});
    }
    if (knows_message && knows_message(text)) {
        add({Kind::message, time_ms, std::string(text), line});
    }
    if (marks_.size() == before) {
        count_other_message(text);
    }
    for (std::size_t index = 0; index < context_.message_patterns.size(); ++index) {
        if (!context_.message_patterns[index].of_message(text).empty()) {
            add({.kind = Kind::variables,
                 .time_ms = time_ms,
                 .text = std::string(text),
                 .pattern = index});
        }
    }
}

void Recording::count_other_message(std::string_view text) {
    constexpr std::size_t most_kinds = 200;
    std::string_view word = text.substr(0, text.find(' '));
    word = word.substr(0, word.find_last_not_of("0123456789") + 1);
    if (const auto known = other_messages_.find(word); known != other_messages_.end()) {
        ++known->second;
    } else if (!word.empty() && !is_from_eyelink(word) && other_messages_.size() < most_kinds) {
        other_messages_.emplace(excerpt(word), 1);
    }
}

void Recording::release_some() {
    if (events.size() + marks_.size() < release_at_) {
        return;
    }
    release(false);
    const std::size_t waiting = events.size() + marks_.size();
    if (waiting > max_waiting / 2) {
        throw InputError(
            "{}: over {} events and messages without a new trial; name the message that "
            "opens one with --trial-start",
            file_.string(), max_waiting / 2);
    }
    release_at_ = std::max(batch, 2 * waiting);
}

void Recording::release_all() {
    samples.finish();
    release(true);
    events.pause();
    last_released_.reset();
}

// A trial that has a recording block to itself gets all of it.
double Recording::begin_of(const Marker* previous, const Marker& opening,
                           const Marker* next) const {
    const bool shares_block = (previous != nullptr && previous->block == opening.block) ||
                              (next != nullptr && next->block == opening.block);
    return shares_block ? opening.time_ms : std::fmin(opening.time_ms, opening.block_start_ms);
}

void Recording::release(bool all) {
    if (!opening_kind_ && !marks_.empty()) {
        const Kind best = std::ranges::min(marks_, {}, &Marker::kind).kind;
        opening_kind_ = best <= Kind::block ? std::optional(best) : std::nullopt;
    }
    std::vector<const Marker*> openings;
    for (const Marker& mark : marks_) {
        if (mark.kind == opening_kind_) {
            openings.push_back(&mark);
        }
    }
    const std::size_t count = openings.size();
    const Marker* const end = marks_.data() + marks_.size();
    std::vector<double> begins_ms;
    for (std::size_t i = 0; i < count; ++i) {
        const Marker* before = last_released_ ? &*last_released_ : nullptr;
        begins_ms.push_back(begin_of(i > 0 ? openings[i - 1] : before, *openings[i],
                                     i + 1 < count ? openings[i + 1] : nullptr));
    }
    begins_ms.push_back(infinity);
    openings.push_back(end);
    std::size_t released = all ? count : count - std::min<std::size_t>(count, 2);
    while (released > 0 && begins_ms[released] > samples.settled_until_ms()) {
        --released;
    }
    if (!all && released == 0) {
        return;
    }
    for (const Marker& mark : Markers(marks_.data(), openings[0])) {
        if (mark.kind == Kind::variables) {
            leading_messages_[mark.pattern] = mark.text;
        } else if (mark.kind == Kind::message) {
            context_.dropped.add("variables and drawing messages before the first trial");
        }
    }
    for (std::size_t i = 0; i < released; ++i) {
        emit({openings[i], openings[i + 1]}, i + 1 < count ? openings[i + 1] : nullptr,
             begins_ms[i], begins_ms[i + 1]);
        last_released_ = *openings[i];
    }
    // A delay or a go signal may put a trial's start before its marker.
    constexpr double longest_lead_ms = 60000;
    events.discard_before(begins_ms[released] - longest_lead_ms);
    marks_.erase(marks_.begin(), marks_.begin() + (openings[released] - marks_.data()));
}

RecordedTrial Recording::described_trial(Markers markers) const {
    const Marker& opening = markers[0];
    RecordedTrial trial = opening.facts ? *opening.facts : RecordedTrial{};
    if (opening.kind != Kind::section) {
        trial.clock.start_ms = opening.time_ms;
        trial.origin = fmt::format("{}:{}", file_.string(), opening.line);
    }
    std::vector<Message> messages;
    for (const Marker& mark : markers.subspan(1)) {
        if (mark.facts) {
            fill_in(*mark.facts, trial);
        }
        if (mark.kind == Kind::message) {
            messages.push_back({mark.time_ms, mark.text});
        }
    }
    fill_in({{.subject = subject}, opening.text}, trial);
    if (describe) {
        describe(trial, std::move(messages));
    }
    return trial;
}

// If a pattern's first message came before any trial, those between trials are for the next ones.
void Recording::add_pattern_variables(Markers markers, const Marker* next, RecordedTrial& trial) {
    for (const auto& [pattern, text] : leading_messages_) {
        set_variables(context_.message_patterns[pattern].of_message(text), trial);
    }
    const auto end = std::ranges::find(markers, Kind::end, &Marker::kind);
    for (auto mark = markers.begin(); mark != markers.end(); ++mark) {
        if (mark->kind != Kind::variables) {
            continue;
        }
        const bool is_within = (end != markers.end() && mark < end) ||
                               (end == markers.end() && !std::isnan(mark->block_start_ms) &&
                                (next == nullptr ? blocks_ > 1 : next->block != mark->block));
        if (const auto leading = leading_messages_.find(mark->pattern);
            leading != leading_messages_.end() && !is_within) {
            leading->second = mark->text;
        } else {
            set_variables(context_.message_patterns[mark->pattern].of_message(mark->text), trial);
        }
    }
}

void Recording::emit(Markers markers, const Marker* next, double begin_ms, double end_ms) {
    const auto find = [&](Kind kind) { return std::ranges::find(markers, kind, &Marker::kind); };
    const Marker& opening = markers[0];
    const ImportOptions& options = context_.options;
    RecordedTrial trial = described_trial(markers);
    add_pattern_variables(markers, next, trial);
    ++trials_;
    TrialClock& clock = trial.clock;
    clock.has_markers = has_markers;
    if (const auto end = find(Kind::end); end != markers.end()) {
        end_ms = std::min(end_ms, end->time_ms);
    }
    if (const auto block = find(Kind::block);
        block != markers.end() && !events.has_event_within(opening.time_ms, block->time_ms)) {
        clock.start_ms = block->time_ms;
    }
    if (const auto onset = find(Kind::onset); onset != markers.end()) {
        clock.onset_ms = onset->time_ms;
        ++onsets_;
    } else if (has_eyelink_markers && options.onset.empty() && options.onset_delay.empty()) {
        clock.keep_from_ms = begin_ms;
    }
    if (trial.fault.empty() && !events.has_event_within(begin_ms, end_ms, true)) {
        trial.fault = "trials without a fixation";
    }
    trial.take_events = [&](RecordedTrial& taker, double from_ms, double zero_ms) {
        const bool ends_itself = zero_ms < opening.end_ms && options.trial_end.empty();
        events.fill(taker,
                    {begin_ms, from_ms, ends_itself ? std::min(end_ms, opening.end_ms) : end_ms});
    };
    context_.add(std::move(trial));
}

std::string Recording::common_messages() const {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> names;
    for (const auto& [name, count] : other_messages_) {
        if (2 * count >= std::max(trials_, blocks_) && names.size() < most_listed) {
            names.push_back(name);
        }
    }
    return names.empty() ? "" : "; messages in most trials: " + join(names, ", ");
}

void Recording::conclude() {
    release_all();
    const ImportOptions& options = context_.options;
    const auto require = [&](std::string_view option, const std::string& text, std::size_t found) {
        if (!text.empty() && found == 0) {
            throw InputError("{}: no message or event is '{}', which {} names{}", file_.string(),
                             text, option, common_messages());
        }
    };
    require("--trial-start", options.trial_start, trials_);
    require("--trial-end", options.trial_end, ends_);
    require("--onset", has_markers ? options.onset : "",
            onsets_ + context_.onsets_from_variables - earlier_onsets_from_variables_);
    if (opening_kind_ == Kind::block) {
        context_.note(
            "there are no TRIALID or start_trial messages, so each recording block is a "
            "trial; --trial-start names another message");
    }
    if (has_eyelink_markers && options.onset.empty() && options.onset_delay.empty() &&
        onsets_ < trials_) {
        context_.note(fmt::format(
            "{} time 0 is the start of the trial's recording, so latencies do not count from the "
            "display; --onset names the message of its onset{}",
            onsets_ == 0 ? "in every trial," : "in trials without SYNCTIME or display_onset,",
            common_messages()));
    }
}

}  // namespace looknext

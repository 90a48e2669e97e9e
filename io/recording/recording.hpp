#pragma once

#include <functional>
#include <map>
#include <span>

#include "io/recording/event_detector.hpp"

namespace looknext {

struct Message {
    double time_ms = 0;
    std::string text;
};

/// Cuts a continuous recording of any format into trials. A reader gives it events or samples, and
/// markers in the order of the file. Events are often written at their end, and variables after
/// the trial, so all wait here until later trials have begun.
class Recording {
public:
    /// What a reader knows of a trial at one of its markers: subject, label, variables, display.
    using Facts = std::shared_ptr<const RecordedTrial>;

    Recording(const std::filesystem::path& file, ImportContext& context);

    /// A stretch in which the tracker ran.
    void start_block(double time_ms, std::size_t line);
    void end_block() { in_block_ = false; }
    bool in_block() const { return in_block_; }
    /// The format's own trial, which counts unless --trial-start is given. The clock of its facts
    /// has its time 0. It ends at `end_ms` if time 0 is before that.
    void open_section(double time_ms, Facts facts, double end_ms = infinity);
    void close_section(double time_ms);
    /// If it opens a trial or gives the onset, the trial gets its facts and its end.
    void add_message(double time_ms, std::string_view text, std::size_t line, Facts facts = {},
                     double end_ms = infinity);
    /// For the present trial, where it lacks them.
    void add_facts(Facts facts);

    /// Hands over the trials that are certainly complete, once enough is waiting.
    void release_some();
    /// Where the clock starts again.
    void release_all();
    /// At the end of the file: also checks that the options' markers were found.
    void conclude();

    EventStream events;
    EventDetector samples;
    /// Of trials whose facts name none.
    std::string subject;
    /// Without any, --onset names a column or a time.
    bool has_markers = true;
    /// TRIALID, SYNCTIME and their kin are markers without being named.
    bool has_eyelink_markers = false;
    /// With these, a reader gets each trial's messages of the kinds that it knows.
    std::function<bool(std::string_view)> knows_message;
    std::function<void(RecordedTrial&, std::vector<Message>)> describe;

private:
    /// The first four can open a trial, in falling order of preference.
    enum class Kind {
        trial_id,
        start_trial,
        section,
        block,
        end,
        onset,
        facts,
        message,
        variables
    };
    struct Marker {
        Kind kind = Kind::block;
        double time_ms = 0;
        std::string text;
        std::size_t line = 0;
        Facts facts;
        double end_ms = infinity;
        /// The block that it lies in, or else the next; and when that began, if it has.
        std::size_t block = 0;
        double block_start_ms = missing;
        /// Of variables: which pattern gave them.
        std::size_t pattern = 0;
    };
    using Markers = std::span<const Marker>;

    void add(Marker marker);
    std::optional<std::pair<Kind, std::string_view>> classify(std::string_view text) const;
    void count_other_message(std::string_view text);
    void release(bool all);
    double begin_of(const Marker* previous, const Marker& opening, const Marker* next) const;
    RecordedTrial described_trial(Markers markers) const;
    void add_pattern_variables(Markers markers, const Marker* next, RecordedTrial& trial);
    void emit(Markers markers, const Marker* next, double begin_ms, double end_ms);
    std::string common_messages() const;

    std::filesystem::path file_;
    ImportContext& context_;
    std::vector<Marker> marks_;
    std::optional<Kind> opening_kind_;
    std::optional<Marker> last_released_;
    /// For each pattern whose messages come before their trials: the last of them.
    std::map<std::size_t, std::string> leading_messages_;
    std::size_t blocks_ = 0;
    bool in_block_ = false;
    double block_start_ms_ = missing;
    std::size_t release_at_;
    std::size_t trials_ = 0;
    std::size_t onsets_ = 0;
    std::size_t ends_ = 0;
    std::size_t earlier_onsets_from_variables_;
    /// How often each other message came, by its first word without a number.
    std::map<std::string, std::size_t, std::less<>> other_messages_;
};

}  // namespace looknext

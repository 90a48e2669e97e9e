#include <array>

#include <boost/algorithm/string/erase.hpp>

#include "io/readers/asc_messages.hpp"
#include "io/readers/asc_words.hpp"
#include "io/readers/readers.hpp"
#include "io/tables/text_input.hpp"

namespace looknext {
namespace {

/// Left, top, right and bottom of GAZE_COORDS or DISPLAY_COORDS.
using Bounds = std::array<double, 4>;

/// Whether the tracker's events are in the file. If they are, one comes within its first minutes.
bool has_fixation_events(const std::filesystem::path& file, const std::string& encoding) {
    constexpr std::size_t most_samples = 500000;
    TextInput input(file, encoding);
    std::size_t samples = 0;
    for (auto line = input.next_line(); line && samples < most_samples; line = input.next_line()) {
        if (const std::string_view keyword = AscWords(*line).next();
            keyword == "EFIX" || keyword == "SFIX") {
            return true;
        }
        samples += is_asc_sample(*line) ? 1 : 0;
    }
    return false;
}

class AscReader {
public:
    AscReader(const std::filesystem::path& file, const std::filesystem::path& recording,
              ImportContext& context)
        : context_(context),
          input_(file, context.options.encoding),
          recording_(recording, context),
          messages_(recording, context, recording_, [this] { return frame(); }),
          detects_events_(context.options.detect_events ||
                          !has_fixation_events(file, context.options.encoding)) {
        input_.rename(recording.string());
        recording_.has_eyelink_markers = true;
    }
    void read();

private:
    void read_line(std::string_view line);
    void read_sample(std::string_view line);
    void begin_bare_samples(std::string_view line);
    void choose_eye(bool has_left, bool has_right);
    void read_header(AscWords words);
    void read_start(AscWords words);
    void read_message(AscWords words);
    bool read_bounds(std::string_view text);
    void read_event(std::string_view keyword, AscWords words);
    std::optional<PointDeg> position(AscWords& words);
    void follow_clock(double time_ms);
    void malformed();
    const GazeFrame& frame();

    ImportContext& context_;
    TextInput input_;
    Recording recording_;
    AscMessages messages_;
    bool detects_events_;
    Geometry stated_;
    std::optional<Bounds> bounds_;
    bool has_gaze_bounds_ = false;
    std::optional<GazeFrame> frame_;
    /// The eye whose events are taken: "L" or "R", or empty before the first block or event.
    std::string_view eye_;
    bool has_two_eyes_ = false;
    bool head_referenced_ = false;
    bool samples_are_gaze_ = true;
    /// The samples of a block are of the eye that is taken.
    bool has_eye_ = true;
    /// `edf2asc -s` writes samples and nothing else.
    bool has_bare_samples_ = false;
    bool has_blocks_ = false;
    double clock_ms_ = -infinity;
    std::size_t samples_ = 0;
    std::size_t lost_samples_ = 0;
};

// Bounds are inclusive, so 0 to 1023 is 1024 pixels; but PyGaze writes 0 to 1024 for that screen.
const GazeFrame& AscReader::frame() {
    if (!frame_) {
        const auto [left, top, right, bottom] = bounds_.value_or(Bounds{0, 0, 1, 1});
        if (bounds_) {
            stated_.pixels = stated_pixels(input_.name(), even_side_px(right - left),
                                           even_side_px(bottom - top));
        }
        frame_ = context_.frame(context_.screen(input_.name(), stated_));
        if (!context_.options.axes.is_given()) {
            frame_->set_edges(left, top, right < left, bottom < top);
        }
    }
    return *frame_;
}

void AscReader::malformed() {
    context_.drop("malformed lines",
                  fmt::format("{}:{} is the first malformed line", input_.name(), input_.line()));
}

// The clock starts again where files were joined or the tracker was restarted.
void AscReader::follow_clock(double time_ms) {
    constexpr double longest_lag_ms = 60000;
    if (time_ms < clock_ms_ - longest_lag_ms) {
        recording_.release_all();
    }
    clock_ms_ = time_ms;
    recording_.release_some();
}

// Without START lines, each stretch of samples is a block, and their width tells the eyes.
void AscReader::begin_bare_samples(std::string_view line) {
    AscWords words(line);
    const double time_ms = words.number().value_or(clock_ms_);
    constexpr double pause_ms = 100;
    if (has_bare_samples_ && std::abs(time_ms - clock_ms_) < pause_ms) {
        clock_ms_ = time_ms;
        return;
    }
    std::size_t values = 0;
    while (words.coordinate()) {
        ++values;
    }
    const std::string_view status = words.next();
    has_bare_samples_ = true;
    const bool has_two = status.empty() ? values >= 6 : status.size() == 5;
    has_two ? choose_eye(true, true)
            : choose_eye(context_.options.eye != Eye::right, context_.options.eye == Eye::right);
    follow_clock(time_ms);
    recording_.start_block(time_ms, input_.line());
}

void AscReader::read_sample(std::string_view line) {
    AscWords words(line);
    const std::string_view time = words.next();
    for (int word = 0; word < 3 && has_two_eyes_ && eye_ == "R"; ++word) {
        words.next();
    }
    if (!detects_events_) {
        ++samples_;
        lost_samples_ += words.next() == "." ? 1 : 0;
        return;
    }
    if (!samples_are_gaze_) {
        throw InputError(
            "{}:{}: the samples are not screen positions (GAZE); convert the EDF file again with "
            "those",
            input_.name(), input_.line());
    }
    const auto time_ms = AscWords(time).number();
    const auto x = words.coordinate();
    const auto y = words.coordinate();
    if (!time_ms || !x || !y) {
        malformed();
    } else if (has_eye_) {
        ++samples_;
        recording_.samples.add(*time_ms, frame().sample(*x, *y));
        recording_.release_some();
    } else {
        context_.dropped.add("samples of the other eye");
    }
}

// Only our own exports have these lines.
void AscReader::read_header(AscWords words) {
    if (words.next() != "LOOKNEXT") {
        return;
    }
    context_.source.is_export = true;
    const std::string_view key = words.next();
    if (key == "FORMAT" && words.number() != 1) {
        throw InputError("{}:{}: a later version of looknext wrote this file", input_.name(),
                         input_.line());
    }
    if (key == "SIMULATED") {
        context_.file_is_simulated = true;
    } else if (key == "SUBJECT" && context_.options.subject.empty() && !words.rest().empty()) {
        recording_.subject = words.rest();
    } else if (key == "PIXELS_PER_DEGREE") {
        stated_.pixels_per_degree = words.number();
    } else if (key == "WIDTH_AND_DISTANCE_CM") {
        stated_.physical = {words.number().value_or(0), words.number().value_or(0)};
    }
}

void AscReader::choose_eye(bool has_left, bool has_right) {
    has_two_eyes_ = has_left && has_right;
    const Eye eye = context_.options.eye.value_or(has_right && !has_left ? Eye::right : Eye::left);
    eye_ = eye == Eye::left ? "L" : "R";
    has_eye_ = eye == Eye::left ? has_left || !has_right : has_right;
    if (has_two_eyes_ && !context_.options.eye) {
        context_.note("both eyes were recorded, and the left is used; --eye right takes the other");
    }
    context_.read.add(has_two_eyes_       ? "blocks of both eyes"
                      : has_bare_samples_ ? "blocks of one eye"
                      : has_right         ? "blocks of the right eye"
                                          : "blocks of the left eye");
}

void AscReader::read_start(AscWords words) {
    const auto time_ms = words.number();
    if (!time_ms) {
        malformed();
        return;
    }
    has_blocks_ = true;
    choose_eye(words.rest().contains("LEFT"), words.rest().contains("RIGHT"));
    head_referenced_ = false;
    follow_clock(*time_ms);
    recording_.start_block(*time_ms, input_.line());
}

bool AscReader::read_bounds(std::string_view text) {
    const bool is_gaze = text.starts_with("GAZE_COORDS");
    if (!is_gaze && !text.starts_with("DISPLAY_COORDS")) {
        return false;
    }
    AscWords words(text.substr(std::min(text.size(), text.find_first_of("-0123456789"))));
    Bounds bounds{};
    for (double& bound : bounds) {
        bound = words.number().value_or(missing);
    }
    if (std::isnan(bounds[3])) {
        malformed();
    } else if ((is_gaze || !has_gaze_bounds_) && bounds_ != bounds) {
        bounds_ = bounds;
        frame_.reset();
    }
    has_gaze_bounds_ = has_gaze_bounds_ || is_gaze;
    return true;
}

void AscReader::read_message(AscWords words) {
    const auto time_ms = words.number();
    if (!time_ms) {
        malformed();
        return;
    }
    follow_clock(*time_ms);
    // A whole number before the text is an offset: the event happened that much earlier.
    AscWords after_offset = words;
    double offset_ms = after_offset.number().value_or(0);
    if (after_offset.rest().empty() || offset_ms != std::floor(offset_ms)) {
        offset_ms = 0;
    } else {
        words = after_offset;
    }
    std::string text(words.rest());
    // Text that a script read from a file and sent on may bring that file's byte order mark along.
    boost::algorithm::erase_all(text, "\uFEFF");
    std::ranges::replace(text, '\t', ' ');
    if (text.find(TextInput::undecodable) != std::string::npos) {
        context_.note(
            "some messages are not UTF-8, and show U+FFFD for those letters; --encoding "
            "windows-1252 may be theirs");
    }
    if (!read_bounds(trim(text))) {
        messages_.add(*time_ms - offset_ms, trim(text), input_.line());
    }
}

std::optional<PointDeg> AscReader::position(AscWords& words) {
    const auto x = words.coordinate();
    const auto y = words.coordinate();
    return x && y ? std::optional(frame().gaze(*x, *y)) : std::nullopt;
}

void AscReader::read_event(std::string_view keyword, AscWords words) {
    const std::string_view eye = words.next();
    const auto start_ms = words.number();
    const bool has_end = words.number().has_value();
    const double duration_ms = words.number().value_or(missing);
    if ((eye != "L" && eye != "R") || !start_ms || !has_end || !(duration_ms >= 0)) {
        malformed();
        return;
    }
    if (detects_events_) {
        context_.dropped.add("events of the tracker, in place of which others are detected");
        return;
    }
    if (eye_.empty()) {
        const Eye first = eye == "L" ? Eye::left : Eye::right;
        eye_ = context_.options.eye.value_or(first) == Eye::left ? "L" : "R";
    }
    if (eye != eye_) {
        context_.dropped.add("events of the other eye");
        return;
    }
    if (keyword == "EBLINK") {
        recording_.events.add_blink(*start_ms, duration_ms);
        return;
    }
    for (int word = 0; head_referenced_ && word < (keyword == "EFIX" ? 2 : 6); ++word) {
        words.next();
    }
    const auto start = position(words);
    const auto end = keyword == "EFIX" ? start : position(words);
    if (!start || !end) {
        if (head_referenced_) {
            throw InputError(
                "{}:{}: the events are head-referenced (HREF) and lack screen positions; "
                "convert the EDF file again with gaze positions",
                input_.name(), input_.line());
        }
        malformed();
    } else if (keyword == "EFIX") {
        recording_.events.add(Fixation{*start, *start_ms, duration_ms});
    } else {
        words.next();  // the amplitude, on the tracker's own scale
        const bool blinked = is_lost(*start) || is_lost(*end);
        recording_.events.add(Saccade{*start, *end, *start_ms, duration_ms,
                                      words.number().value_or(missing), blinked});
    }
    recording_.release_some();
}

void AscReader::read_line(std::string_view line) {
    if (is_asc_sample(line)) {
        if (detects_events_ && !has_blocks_ && (has_bare_samples_ || is_whole_asc_sample(line))) {
            begin_bare_samples(line);
        }
        if (recording_.in_block()) {
            read_sample(line);
        }
        return;
    }
    AscWords words(line);
    const std::string_view keyword = words.next();
    if (keyword == "EFIX" || keyword == "ESACC" || keyword == "EBLINK") {
        read_event(keyword, words);
    } else if (keyword == "MSG") {
        read_message(words);
    } else if (keyword == "START") {
        read_start(words);
    } else if (keyword == "END") {
        recording_.end_block();
    } else if (keyword == "EVENTS") {
        head_referenced_ = words.next() == "HREF";
    } else if (keyword == "SAMPLES") {
        const std::string_view kind = words.next();
        samples_are_gaze_ = kind != "HREF" && kind != "PUPIL";
    } else if (keyword == "**") {
        read_header(words);
    }
}

void AscReader::read() {
    while (const auto line = input_.next_line()) {
        read_line(*line);
    }
    if (detects_events_ && samples_ == 0) {
        throw InputError(
            "{}: {}", input_.name(),
            context_.options.detect_events
                ? "no samples, which --detect-events needs; convert the EDF file with them"
                : "no fixation events (EFIX lines) and no samples");
    }
    if (!detects_events_) {
        context_.read.add("samples", samples_);
        context_.read.add("samples with lost gaze", lost_samples_);
    }
    recording_.conclude();
}

}  // namespace

void read_asc_as(const std::filesystem::path& file, const std::filesystem::path& recording,
                 ImportContext& context) {
    AscReader(file, recording, context).read();
}

void read_asc(const std::filesystem::path& file, ImportContext& context) {
    read_asc_as(file, file, context);
}

}  // namespace looknext

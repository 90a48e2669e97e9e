#include <algorithm>

#include "core/text.hpp"
#include "io/readers/readers.hpp"
#include "io/recording/markers.hpp"
#include "io/recording/recording.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

/// The event files of BeGaze and the IDF Event Detector: a header for each kind of event, and then
/// rows of all kinds, in microseconds.
class SmiReader {
public:
    SmiReader(const std::filesystem::path& file, ImportContext& context)
        : context_(context), input_(file, context.options.encoding), recording_(file, context) {}

    void read() {
        while (const auto line = input_.next_line()) {
            read_line(*line);
        }
        recording_.conclude();
        // Whoever takes it for a plain table names columns that are known anyway.
        for (const ColumnMapping& mapping : context_.options.mappings) {
            if (holds(headers_["fixa"], mapping.column)) {
                context_.mapped_columns.insert(mapping.column);
            }
        }
    }

private:
    void read_line(std::string_view line) {
        const std::string_view bare = line.substr(line.starts_with('"') ? 1 : 0);
        if (const auto kind = after_marker(bare, "Table Header for")) {
            // "Fixations:" heads the rows of "Fixation L", and "User Events:" those of "UserEvent".
            awaited_ = lower_case(kind->substr(0, 4));
        } else if (!awaited_.empty() && after_marker(bare, "Event Type")) {
            const std::size_t sign = bare.find_first_of(",;\t");
            splitter_.emplace(CsvDialect{sign < bare.size() ? bare[sign] : ','});
            splitter_->add_line(line);
            headers_[std::exchange(awaited_, "")] = splitter_->cells();
        } else if (const auto name = after_marker(bare, "Subject:");
                   name && context_.options.subject.empty()) {
            if (const auto first = name->find_first_not_of("\",;\t "); first < name->size()) {
                recording_.subject =
                    name->substr(first, name->find_last_not_of("\",;\t ") + 1 - first);
            }
        } else if (splitter_ && splitter_->add_line(line) && !splitter_->cells().empty() &&
                   !splitter_->cells()[0].empty()) {
            read_row(lower_case(splitter_->cells()[0]));
        }
    }

    const std::string& cell(std::string_view column) const {
        static const std::string none;
        const auto found = std::ranges::find_if(
            *header_, [&](const std::string& name) { return same_name(name, column); });
        if (found == header_->end()) {
            throw InputError("{}:{}: the header of this kind of event has no column '{}'",
                             input_.name(), input_.line(), column);
        }
        const auto place = static_cast<std::size_t>(found - header_->begin());
        return place < splitter_->cells().size() ? splitter_->cells()[place] : none;
    }

    double number(std::string_view column) const {
        const std::string& text = cell(column);
        if (const auto value = parse_number(text).or_else(
                [&] { return parse_number(NumberStyle(';').plain(text).value_or("")); })) {
            return *value;
        }
        if (is_missing_value(text) || text == "-") {
            return missing;
        }
        throw InputError("{}:{}: {} = '{}': a number is needed", input_.name(), input_.line(),
                         column, excerpt(text));
    }

    PointDeg gaze(std::string_view x_column, std::string_view y_column) {
        if (!frame_) {
            frame_ = context_.frame(context_.screen(input_.name()));
        }
        const double x = number(x_column);
        const double y = number(y_column);
        // A fixation at (0, 0) is one of lost samples.
        return x == 0 && y == 0 ? PointDeg{missing, missing} : frame_->gaze(x, y);
    }

    /// The left eye, or else the only one, is taken unless the options say otherwise.
    bool is_of_taken_eye(char eye) {
        if (eye_ == 0) {
            const bool has_left =
                eye == 'l' || input_.peek(std::size_t{1} << 16).contains("Fixation L");
            eye_ = context_.options.eye ? (context_.options.eye == Eye::left ? 'l' : 'r')
                   : has_left           ? 'l'
                                        : eye;
        }
        if (eye != eye_) {
            context_.drop("events of the other eye",
                          "both eyes were recorded, and one is used; --eye names it (left)");
        }
        return eye == eye_;
    }

    void follow_trials(double time_ms) {
        if (cell("Trial") != label_) {
            if (time_ms < trial_start_ms_) {
                recording_.release_all();
            }
            auto trial = std::make_shared<RecordedTrial>();
            label_ = trial->label = cell("Trial");
            trial->origin = fmt::format("{}:{}", input_.name(), input_.line());
            trial->clock.start_ms = trial_start_ms_ = time_ms;
            recording_.open_section(time_ms, std::move(trial));
        }
    }

    void read_row(const std::string& type) {
        const auto header = headers_.find(type.substr(0, 4));
        if (header == headers_.end()) {
            context_.drop("rows of an unknown kind",
                          fmt::format("{}:{} is the first row of an unknown kind", input_.name(),
                                      input_.line()));
            return;
        }
        for (const RowFilter& filter : context_.options.filters) {
            if (same_name(filter.column, "Event Type") &&
                !context_.keeps(*context_.filtered_columns.insert(filter.column).first,
                                splitter_->cells()[0])) {
                context_.dropped.add("rows left out by --where");
                return;
            }
        }
        header_ = &header->second;
        const double onset_ms = number("Start") / 1000;
        if (std::isnan(onset_ms)) {
            context_.dropped.add("events without a time");
            return;
        }
        follow_trials(onset_ms);
        if (header->first == "user") {
            const std::string& text = cell("Description");
            recording_.add_message(onset_ms, after_marker(text, "# Message:").value_or(text),
                                   input_.line());
        } else if (header->first != "fixa" && header->first != "sacc" && header->first != "blin") {
            context_.dropped.add("rows of triggers and other kinds");
        } else if (is_of_taken_eye(type.back())) {
            add_event(header->first, onset_ms, number("End") / 1000 - onset_ms);
        }
        recording_.release_some();
    }

    void add_event(const std::string& kind, double onset_ms, double duration_ms) {
        if (kind == "fixa") {
            recording_.events.add(
                Fixation{gaze("Location X", "Location Y"), onset_ms, duration_ms});
        } else if (kind == "blin") {
            recording_.events.add_blink(onset_ms, duration_ms);
        } else {
            const PointDeg start = gaze("Start Loc.X", "Start Loc.Y");
            const PointDeg end = gaze("End Loc.X", "End Loc.Y");
            const double peak_dps = holds(*header_, "Peak Speed") ? number("Peak Speed") : missing;
            recording_.events.add(Saccade{start, end, onset_ms, duration_ms, peak_dps,
                                          is_lost(start) || is_lost(end)});
        }
    }

    ImportContext& context_;
    TextInput input_;
    Recording recording_;
    std::optional<CsvSplitter> splitter_;
    /// By the first four letters of their kind.
    std::map<std::string, Names> headers_;
    std::string awaited_;
    const Names* header_ = nullptr;
    std::optional<GazeFrame> frame_;
    std::optional<std::string> label_;
    double trial_start_ms_ = -infinity;
    char eye_ = 0;
};

}  // namespace

void read_smi(const std::filesystem::path& file, ImportContext& context) {
    SmiReader(file, context).read();
}

}  // namespace looknext

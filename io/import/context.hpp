#pragma once

#include <functional>
#include <set>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "io/import/gaze_frame.hpp"
#include "io/import/pattern.hpp"
#include "io/import/recorded_trial.hpp"
#include "io/import/spellings.hpp"

namespace looknext {

/// Counts by name, in the order of their first mention.
class Tally {
public:
    void add(std::string_view what, std::size_t count = 1);
    std::size_t of(std::string_view what) const;
    bool empty() const { return counts_.empty(); }
    /// "fixations: 12; saccades: 8"
    std::string text() const;
    const std::vector<std::pair<std::string, std::size_t>>& counts() const { return counts_; }

private:
    std::vector<std::pair<std::string, std::size_t>> counts_;
};

/// What the readers of all formats share: the options, the screen, the place that takes their
/// trials, and the account of what they read and dropped.
class ImportContext {
public:
    using Sink = std::function<void(RecordedTrial&&)>;
    ImportContext(const ImportOptions& given, Sink sink);

    /// The screen of all files, from the options, then the experiment, then what `file` states.
    /// What none of them gives is an InputError that names the option.
    const Screen& screen(std::string_view file, const Geometry& stated = {});
    /// The same for files in degrees, which can do without.
    std::optional<Screen> screen_if_known();

    /// For a file's gaze and what it says was shown: the options' axes, and else `usual`.
    GazeFrame frame(const Screen& on, const Axes& usual = {}) {
        return {on, options.axes, usual, &spread};
    }

    /// The subject of a file that does not name one.
    std::string subject_of(const std::filesystem::path& file) const;
    /// The file's column for one of our names: the mapped one, or the name itself.
    std::string_view column_for(std::string_view name) const;
    /// Whether --where keeps this value of the column.
    bool keeps(std::string_view column, std::string_view value);
    /// After all files: the filters, with those made exact that matched their own value and others
    /// too. One that matched only several others is an InputError.
    std::vector<RowFilter> settled_filters() const;
    /// Counts one thing as dropped. The first of its kind gets the note.
    void drop(std::string_view what, std::string first_note);
    /// Counts columns that are read as nothing, and names some.
    void pass_over_columns(const Names& columns);
    void note(std::string text);
    void note(const std::vector<std::string>& texts);
    const std::vector<std::string>& notes() const { return notes_; }

    const ImportOptions& options;
    const Sink add;
    Tally read;
    Tally dropped;
    /// Of the file that is being read.
    GazeSpread spread;
    std::vector<Pattern> message_patterns;
    /// How many trials had a variable that gave --onset.
    std::size_t onsets_from_variables = 0;
    /// Columns that change within a trial, and so are no factors.
    std::set<std::string> varying_columns;
    /// Columns of --where that the reader has applied row by row.
    std::set<std::string> filtered_columns;
    /// Columns of --map that the reader has taken for gaze.
    std::set<std::string> mapped_columns;
    /// Files that were read beside those that the user named.
    std::set<std::filesystem::path> other_inputs;
    /// The rule by which the files themselves score a hit, if they have one.
    std::optional<double> stated_hit_radius_deg;
    /// Set by a reader whose file says that a model made it.
    bool file_is_simulated = false;
    /// The file that is being read. Its reader says if it is an export.
    ValueSource source;

private:
    std::optional<Screen> screen_;
    std::vector<std::string> notes_;
    std::set<std::string> passed_columns_;
    /// What each filter has matched.
    std::vector<Spellings> matched_ = std::vector<Spellings>(options.filters.size());
};

/// A pixel size that a file states. One that no screen has is an InputError.
Geometry::Pixels stated_pixels(std::string_view file, double width, double height);

/// The number of pixels on a side, given as that or as the last pixel's number: it is even.
inline double even_side_px(double span) {
    return 2 * std::ceil(std::round(std::abs(span)) / 2);
}

}  // namespace looknext

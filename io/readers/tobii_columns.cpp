#include "io/readers/tobii_columns.hpp"

#include <algorithm>

#include "io/readers/gaze_table.hpp"
#include "io/recording/event_detector.hpp"

namespace looknext {
namespace {

/// The column NAME, "NAME [UNIT]" or "NAME (UNIT)" for the first of `units` that the table has.
/// Blanks in a unit do not count, and an empty one stands for none.
Field with_unit(const RowReader& table, std::string_view name,
                std::initializer_list<std::string_view> units = {""}) {
    for (const std::string_view unit : units) {
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            const std::string_view header = table.columns()[column];
            std::string rest = lower_case(header.substr(std::min(header.size(), name.size())));
            std::erase_if(rest, [](char letter) {
                return std::string_view(" []()").find(letter) != std::string_view::npos;
            });
            if (same_name(header.substr(0, name.size()), name) && rest == unit) {
                return {column};
            }
        }
    }
    return {};
}

}  // namespace

bool TobiiColumns::find_position(const RowReader& table, const std::string& stem) {
    const auto find = [&](Frame on, std::initializer_list<std::string_view> units) {
        x = with_unit(table, stem + " X", units);
        y = with_unit(table, stem + " Y", units);
        frame = on;
        return x && y;
    };
    const bool is_placed = media_x && media_y;
    return find(Frame::screen, {"dacspx", "px", ""}) ||
           (is_placed && find(Frame::media_px, {"mcspx"})) ||
           (is_placed && media_width && media_height && find(Frame::media_share, {"mcsnorm"}));
}

// MCS counts from the corner of the picture, in pixels of its file or in shares of its size.
PointPx TobiiColumns::position(const RowReader& row) const {
    if (frame == Frame::screen) {
        return {x.read(row), y.read(row)};
    }
    const auto scale = [&](const Field& shown, const Field& original) {
        const double ratio =
            shown.read(row) / (frame == Frame::media_share ? 1 : original.read(row));
        return std::isfinite(ratio) || frame == Frame::media_share ? ratio : 1;
    };
    return {media_x.read(row) + x.read(row) * scale(media_width, original_width),
            media_y.read(row) + y.read(row) * scale(media_height, original_height)};
}

TobiiColumns::TobiiColumns(const RowReader& table, const ImportOptions& options) {
    const auto pixels = [&](std::string_view name) {
        return with_unit(table, name, {"dacspx", "px", ""});
    };
    time = with_unit(table, "Recording timestamp", {"ms"});
    if (!time) {
        time = {
            with_unit(table, "Recording timestamp", {"\u03BCs", "\u039Cs", "\u00B5s", "us"}).column,
            0.001};
    }
    states_time_unit = static_cast<bool>(time);
    if (!time) {
        time = {table.require("Recording timestamp", "the time of each sample")};
    }
    type = with_unit(table, "Eye movement type");
    index = with_unit(table, "Eye movement type index");
    duration = with_unit(table, "Gaze event duration", {"ms", ""});
    duration = duration ? duration : with_unit(table, "Eye movement event duration", {"ms", ""});
    sensor = with_unit(table, "Sensor");
    event = with_unit(table, "Event");
    event_value = with_unit(table, "Event value");
    participant = with_unit(table, "Participant name");
    recording = with_unit(table, "Recording name");
    stimulus = with_unit(table, "Presented Stimulus name");
    media = with_unit(table, "Presented Media name");
    screen_width = pixels("Recording resolution width");
    screen_height = pixels("Recording resolution height");
    media_x = pixels("Presented Media position X");
    media_y = pixels("Presented Media position Y");
    media_width = pixels("Presented Media width");
    media_height = pixels("Presented Media height");
    original_width = pixels("Original Media width");
    original_height = pixels("Original Media height");
    gives_samples = options.detect_events || !type || !find_position(table, "Fixation point");
    const std::string eye = options.eye == Eye::right ? "Gaze point right" : "Gaze point left";
    if (gives_samples && !(!options.eye && find_position(table, "Gaze point")) &&
        !find_position(table, eye)) {
        throw InputError(
            "{}: the export needs {} X and Y in pixels of the screen (DACS px), or "
            "as MCS with the Presented Media position, width and height",
            table.file_name(),
            options.eye             ? eye
            : options.detect_events ? "Gaze point"
                                    : "Eye movement type and Fixation point, or else Gaze point,");
    }
}

// The rows of an event cannot span more than its duration, which is always in ms.
double tobii_ms_per_time_unit(const std::filesystem::path& file, const ImportOptions& options) {
    constexpr int enough_events = 20;
    RowReader row = open_rows(file, options);
    const TobiiColumns columns(row, options);
    if (columns.gives_samples) {
        constexpr std::size_t enough_samples = 200;
        std::vector<double> times;
        while (times.size() < enough_samples && row.next()) {
            if (columns.is_gaze(row)) {
                times.push_back(columns.time.read(row));
            }
        }
        return ms_per_unit_of_period(sampling_period(times)) < 1 ? 0.001 : 1;
    }
    std::string event;
    double first_time = missing;
    int in_ms = 0;
    int in_us = 0;
    double ratio = 0;
    const auto vote = [&] { (ratio > 30 ? in_us : in_ms) += ratio > 0 ? 1 : 0; };
    while (in_ms + in_us < enough_events && row.next()) {
        if (columns.is_gaze(row)) {
            if (std::string name = columns.event_name(row); name != event) {
                vote();
                event = std::move(name);
                first_time = columns.time.read(row);
            }
            ratio = (columns.time.read(row) - first_time) / columns.duration.read(row);
        }
    }
    vote();
    if (in_ms == in_us) {
        throw InputError("{}: the timestamps may be ms or microseconds; pass --time-unit ms or us",
                         row.file_name());
    }
    return in_us > in_ms ? 0.001 : 1;
}

}  // namespace looknext

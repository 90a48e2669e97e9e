#pragma once

#include "core/text.hpp"
#include "io/readers/fields.hpp"

namespace looknext {

/// The columns of a Pro Lab export, which its user picks and its version names.
struct TobiiColumns {
    Field time, type, index, duration, x, y, sensor, event, event_value;
    Field participant, recording, stimulus, media;
    Field screen_width, screen_height, media_x, media_y, media_width, media_height, original_width,
        original_height;
    enum class Frame { screen, media_px, media_share } frame = Frame::screen;
    bool states_time_unit = false;
    /// The positions are those of samples, and not of the export's own fixations.
    bool gives_samples = false;

    TobiiColumns(const RowReader& table, const ImportOptions& options);

    bool is_gaze(const RowReader& row) const {
        if (sensor && !same_name(row.raw(*sensor.column), "Eye Tracker")) {
            return false;
        }
        if (!gives_samples) {
            return !row.raw(*type.column).empty();
        }
        return sensor || !event || row.raw(*event.column).empty() || !row.raw(*x.column).empty();
    }
    std::string event_name(const RowReader& row) const {
        return lower_case(row.raw(*type.column)) + ' ' + (index ? row.raw(*index.column) : "");
    }
    PointPx position(const RowReader& row) const;

private:
    bool find_position(const RowReader& table, const std::string& stem);
};

/// For timestamps that state no unit: 1 if they are ms, and 0.001 if they are microseconds.
double tobii_ms_per_time_unit(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace looknext

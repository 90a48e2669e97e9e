#include "io/readers/table_makers.hpp"

#include <algorithm>
#include <ranges>

namespace looknext {
namespace {

std::vector<TableMaker> known_makers() {
    const Axes shares{Axes::Unit::share};
    const Axes shares_from_below{Axes::Unit::share, Axes::Origin::bottom_left};
    const std::vector<std::string_view> gazepoint{
        "AOI", "BK",   "BPOG", "CNT", "CS",   "CX", "CY",      "DIAL", "FPOG", "GSR",  "HR", "IBI",
        "KB",  "LEYE", "LP",   "PIX", "REYE", "RP", "SACCADE", "TIME", "TTL",  "USER", "VID"};
    const std::vector<std::string_view> pupil{
        "azimuth",   "base_data", "blink id",     "confidence", "dispersion",
        "elevation", "end_frame", "eye_center",   "fixation",   "gaze",
        "method",    "on_surf",   "recording id", "section id", "start_frame",
        "world_",    "worn",      "x_scaled",     "y_scaled"};
    const Names head_mounted{
        "Pupil Labs gives gaze within the scene camera's picture or a marked surface, which is "
        "taken for the screen"};
    const auto of_pupil = [&](decltype(TableMaker::names) names, const Axes& axes,
                              bool lists_samples) {
        return TableMaker{std::move(names), axes, pupil, lists_samples, true, true, head_mounted};
    };
    return {
        {.names = {{"x_px", "FPOGX"},
                   {"y_px", "FPOGY"},
                   {"onset_s", "FPOGS"},
                   {"duration_s", "FPOGD"},
                   {"fixation", "FPOGID"},
                   {"valid", "FPOGV"},
                   {"trial", "MEDIA_ID"}},
         .axes = shares,
         .passed_over = gazepoint,
         .repeats_rows = true},
        {.names = {{"x_px", "BPOGX"},
                   {"y_px", "BPOGY"},
                   {"valid", "BPOGV"},
                   {"time_s", "TIME("},
                   {"time_s", "TIME"},
                   {"message", "USER"},
                   {"trial", "MEDIA_ID"}},
         .axes = shares,
         .passed_over = gazepoint,
         .lists_samples = true},
        // Pupil Core: fixations, also on a surface; gaze; and gaze on a surface.
        of_pupil({{"x_px", "norm_pos_x"},
                  {"y_px", "norm_pos_y"},
                  {"onset_s", "start_timestamp"},
                  {"duration_ms", "duration"},
                  {"fixation", "id"},
                  {"fixation", "fixation_id"}},
                 shares_from_below, false),
        of_pupil({{"x_px", "norm_pos_x"},
                  {"y_px", "norm_pos_y"},
                  {"time_s", "gaze_timestamp"},
                  {"confidence", "confidence"}},
                 shares_from_below, true),
        of_pupil({{"x_px", "x_norm"},
                  {"y_px", "y_norm"},
                  {"time_s", "gaze_timestamp"},
                  {"confidence", "confidence"}},
                 shares_from_below, true),
        // Pupil Cloud: the same three.
        of_pupil({{"x_px", "fixation x [px]"},
                  {"y_px", "fixation y [px]"},
                  {"onset_ns", "start timestamp [ns]"},
                  {"end_ns", "end timestamp [ns]"},
                  {"fixation", "fixation id"},
                  {"trial", "section id"}},
                 {}, false),
        of_pupil({{"x_px", "fixation x [normalized]"},
                  {"y_px", "fixation y [normalized]"},
                  {"onset_ns", "start timestamp [ns]"},
                  {"end_ns", "end timestamp [ns]"},
                  {"fixation", "fixation id"},
                  {"trial", "section id"}},
                 shares, false),
        of_pupil({{"x_px", "gaze x [px]"},
                  {"y_px", "gaze y [px]"},
                  {"time_ns", "timestamp [ns]"},
                  {"trial", "section id"}},
                 {}, true),
        // iMotions
        {.names = {{"x_px", "Fixation X"},
                   {"y_px", "Fixation Y"},
                   {"subject", "Respondent Name"},
                   {"onset_ms", "Fixation Start"},
                   {"duration_ms", "Fixation Duration"},
                   {"fixation", "Fixation Index"},
                   {"trial", "Stimulus Label"},
                   {"zero_ms", "Stimulus Start"}},
         .passed_over = {"AOI ", "Dwell ", "Fixation ", "Stimulus Start", "Stimulus Duration"},
         .repeats_rows = true},
    };
}

std::optional<std::size_t> find(std::string_view theirs, const RowReader& table) {
    if (!theirs.ends_with('(')) {
        return table.find(theirs);
    }
    const auto found = std::ranges::find_if(
        table.columns(), [&](const std::string& column) { return column.starts_with(theirs); });
    return found == table.columns().end() ? std::nullopt : table.find(*found);
}

}  // namespace

std::optional<std::size_t> TableMaker::column_for(std::string_view name,
                                                  const RowReader& table) const {
    for (const auto& [ours, theirs] : names) {
        if (const auto column = ours == name ? find(theirs, table) : std::nullopt) {
            return column;
        }
    }
    return std::nullopt;
}

bool TableMaker::passes_over(std::string_view column) const {
    return std::ranges::any_of(passed_over,
                               [&](std::string_view start) { return column.starts_with(start); });
}

const TableMaker& maker_of(const RowReader& table, bool prefers_samples) {
    static const std::vector<TableMaker> makers = known_makers();
    static const TableMaker multimatch{
        {{"x_px", "start_x"}, {"y_px", "start_y"}, {"duration_s", "duration"}}};
    static const TableMaker unknown;
    const auto wrote_it = [&](const TableMaker& maker) {
        return std::ranges::all_of(maker.names | std::views::take(3), [&](const auto& name) {
            return find(name.second, table).has_value();
        });
    };
    const TableMaker* found =
        table.columns().size() == 3 && wrote_it(multimatch) ? &multimatch : &unknown;
    for (const TableMaker& maker : makers) {
        if (wrote_it(maker) && (found == &unknown || maker.lists_samples == prefers_samples)) {
            found = &maker;
        }
    }
    return *found;
}

}  // namespace looknext

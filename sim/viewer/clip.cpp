#include "sim/viewer/clip.hpp"

#include <cstdio>
#include <stdexcept>

#include <fmt/core.h>

#include "sim/viewer/video.hpp"

namespace looknext {

void write_report_clip(const std::filesystem::path& folder) {
    try {
        viewer::write_video(
            {.recording = viewer::open_recording(folder), .trials = viewer::Choice("all")},
            {.out = folder / "clip.mp4",
             .force = true,
             .max_width_px = 560,
             .framed = true,
             .fps = 25,
             .hold_ms = 300,
             .max_seconds = 4});
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "warning: the report has no clip: {}\n", error.what());
    }
}

}  // namespace looknext

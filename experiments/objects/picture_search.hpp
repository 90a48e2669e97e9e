#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/objects/picture_task.hpp"

namespace looknext {

struct PictureSearch {
    /// CSV with a row for each fixation.
    std::string table;
    Image sheet;
    /// The last says how the search ended.
    std::vector<std::string> notes;
};

/// One simulated scanpath, starting from the task's gaze.
PictureSearch search_picture(const PictureTask& task, int max_saccades, std::uint64_t seed);

}  // namespace looknext

#pragma once

#include "cli/options/arguments.hpp"
#include "experiments/objects/picture_search.hpp"

namespace looknext::cli {

std::optional<Color> background_of(const Arguments& arguments);

PictureTask picture_task(PictureInput image, double width_deg, std::vector<PictureInput> targets,
                         const Arguments& arguments);

struct ScanpathOptions {
    std::optional<int> max_saccades;
    long seed = 1;
};
ScanpathOptions scanpath_options(const Arguments& arguments);

}  // namespace looknext::cli

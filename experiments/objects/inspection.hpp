#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/table.hpp"
#include "experiments/objects/picture_search.hpp"
#include "model/stage_picture.hpp"

namespace looknext {

struct Inspection {
    /// A row for each proto-object. A sweep's keys are its first columns.
    Table objects;
    std::optional<Image> sheet;
};

/// What the observer makes of the picture from the task's gaze. The sheet shows the display, the
/// observer's stages, the proto-objects and the priority map.
Inspection inspect(const PictureTask& task, bool with_sheet, const Monitor& monitor = {});

/// The display, then the observer's stages, each over the extent of the picture.
std::vector<StagePicture> stages_of(const PictureTask& task, const Monitor& monitor = {});

/// The sweeps of the thesis's figures: fig5.8 to fig5.12.
std::vector<std::string> bundled_sweep_names();

/// The same for every combination of the values of one or two parameters, with one panel for each.
/// A sweep is typed as KEY=A,B,C, or is the name of a bundled one.
Inspection inspect_sweep(const PictureTask& task, std::span<const std::string> sweeps,
                         bool with_sheet, const Monitor& monitor = {});

}  // namespace looknext

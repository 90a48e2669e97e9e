#pragma once

#include "io/readers/bids_files.hpp"

namespace looknext {

/// The screen and the axes of a recording, from its sidecar and that of its task's events.
GazeFrame bids_frame(const std::filesystem::path& physio, const Sidecar& sidecar,
                     ImportContext& context);

}  // namespace looknext

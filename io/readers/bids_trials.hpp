#pragma once

#include "io/recording/recording.hpp"

namespace looknext {

/// Gives the recording the markers of a run: the rows of its events.tsv, and the tracker's own
/// messages. Without any trial among them, the whole run is one.
void add_bids_markers(const std::filesystem::path& physio, double period_ms,
                      std::vector<Message> messages, Recording& recording, ImportContext& context);

}  // namespace looknext

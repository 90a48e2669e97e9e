#pragma once

#include <optional>
#include <string_view>

namespace looknext {

/// Whether a message or an event's name is the marker, in any letter case, perhaps with a label
/// after it: TRIAL_START matches "TRIAL_START 3" and "TRIAL_START3", but not "TRIAL_STARTED".
/// Gives the label.
std::optional<std::string_view> after_marker(std::string_view text, std::string_view marker);

/// If the message is that of `onset`, which is MARKER or MARKER+MS: how long after it time 0 is.
std::optional<double> delay_if_onset(std::string_view text, std::string_view onset);

}  // namespace looknext

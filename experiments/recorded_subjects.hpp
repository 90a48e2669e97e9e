#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "sim/replay.hpp"

namespace looknext {

/// For each trial of a results folder, the observer that made it, with that subject's parameters
/// and that trial's task. People's trials get the default observer. `settings` are typed
/// `observer.KEY=VALUE` overrides.
std::function<BriefedObserver(const Trial&)> recorded_subjects(
    const std::filesystem::path& folder, const std::vector<std::string>& settings = {});

}  // namespace looknext

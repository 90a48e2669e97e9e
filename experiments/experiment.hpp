#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "experiments/file/section.hpp"

namespace looknext {

/// An experiment file with the user's settings applied. Its values are checked as they are read,
/// by the code that uses them.
struct Experiment {
    std::string name;
    /// The comment at the top of the file.
    std::string description;
    Node root;
    /// The SHA-256 of the file, by absolute path. A bundled study has none.
    std::map<std::string, std::string> input_hashes;

    Section section(Scope& scope) const { return {root, "", scope}; }
    std::uint64_t seed() const;
};

/// A file, or else the bundled study of that name. An empty name gives an experiment of defaults
/// alone, for trials that bring their own displays. `settings` are typed KEY=VALUE overrides.
Experiment load_experiment(const std::string& file_or_name,
                           const std::vector<std::string>& settings);

/// The experiment that the run.json of a results folder describes.
Experiment recorded_experiment(const std::string& json, const std::filesystem::path& folder);

}  // namespace looknext

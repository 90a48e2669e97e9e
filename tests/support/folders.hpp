#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <thread>

#include "core/files.hpp"

namespace looknext::test {

/// The SHA-256 of every file in and below a folder, one a line, to compare folders by.
inline std::string contents_of(const std::filesystem::path& folder) {
    std::map<std::string, std::string> hashes;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        hashes[entry.path().lexically_relative(folder)] =
            entry.is_directory() ? "folder" : file_sha256(entry).substr(0, 12);
    }
    std::string text;
    for (const auto& [name, hash] : hashes) {
        text += name + ' ' + hash + '\n';
    }
    return text;
}

/// False if it has not come true within two minutes.
template <class Condition>
bool eventually(const Condition& holds, int pause_ms = 5) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!holds()) {
        if (std::chrono::steady_clock::now() > end) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
    }
    return true;
}

/// The index of the first trial that the run in this folder has not saved; 0 without a checkpoint.
inline long next_trial_in(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "unfinished.json";
    const std::string text = exists(file) ? read_file(file) : "";
    const std::string key = "\"next_trial\":";
    const std::size_t place = text.find(key);
    return place != std::string::npos ? std::stol(text.substr(place + key.size())) : 0;
}

}  // namespace looknext::test

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace looknext {

/// The folder for a command's results. With `requested` empty it is a fresh `results/NAME-001`.
/// A folder that holds anything is an InputError unless `force` is set, and even then only files
/// that looknext wrote are removed.
std::filesystem::path claim_results_folder(const std::filesystem::path& requested,
                                           std::string_view name, bool force);

/// Removes the figures of an earlier report, which are named figures/NN-title.svg.
void remove_figures(const std::filesystem::path& folder);

/// Letters, digits and dashes that stand for any text.
std::string file_name_from(std::string_view text);

/// Keeps other processes from writing results to a folder. If one does, it is an InputError.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_;
};

}  // namespace looknext

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "analysis/results/folder.hpp"
#include "core/error.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

// Without run.json a folder is unfinished, so that goes first; the files that mark it as ours last.
constexpr std::array own_files{
    "run.json",        "report.html",    "summary.csv",   "clip.mp4",      "subjects.csv",
    "trials.csv",      "fixations.csv",  "saccades.csv",  "items.csv",     "typicality.csv",
    "differences.csv", "anova.csv",      "agreement.csv", "contrasts.csv", "distributions.csv",
    "scanpaths.csv",   "exclusions.csv", "scenes.jsonl",  "compare.json"};

bool is_ours(const fs::path& folder) {
    return fs::exists(folder / "scenes.jsonl") || fs::exists(folder / "compare.json");
}

void remove_if_empty(const fs::path& folder) {
    if (fs::is_directory(folder) && fs::is_empty(folder)) {
        fs::remove(folder);
    }
}

void remove_own_files(const fs::path& folder) {
    const FolderLock lock(folder);
    remove_figures(folder);
    for (const char* name : own_files) {
        fs::remove(folder / name);
    }
}

fs::path fresh_folder(std::string_view name) {
    fs::create_directories("results");
    for (int number = 1;; ++number) {
        fs::path folder = fmt::format("results/{}-{:03}", file_name_from(name), number);
        if (!fs::exists(fs::symlink_status(folder)) && fs::create_directory(folder)) {
            return folder;
        }
    }
}

}  // namespace

fs::path claim_results_folder(const fs::path& requested, std::string_view name, bool force) {
    if (requested.empty()) {
        return fresh_folder(name);
    }
    if (fs::exists(requested) && !fs::is_directory(requested)) {
        throw InputError("{}: this is a file; results need a folder", requested.string());
    }
    std::error_code error;
    fs::create_directories(requested, error);
    if (error) {
        throw InputError("{}: cannot make this folder: {}", requested.string(), error.message());
    }
    if (fs::is_empty(requested)) {
        return requested;
    }
    if (!force) {
        throw InputError("{}: not empty; choose another folder, or pass --force to replace results",
                         requested.string());
    }
    if (is_ours(requested)) {
        remove_own_files(requested);
        return requested;
    }
    for (const char* file : own_files) {
        if (fs::exists(requested / file)) {
            throw InputError("{}: holds a {} that looknext did not write; choose another folder",
                             requested.string(), file);
        }
    }
    return requested;
}

void remove_figures(const fs::path& folder) {
    const fs::path figures = folder / "figures";
    if (!fs::is_directory(figures)) {
        return;
    }
    for (const auto& entry : fs::directory_iterator(figures)) {
        const std::string name = entry.path().filename().string();
        if (name.ends_with(".svg") && name.find_first_not_of("0123456789") == 2 && name[2] == '-') {
            fs::remove(entry);
        }
    }
    remove_if_empty(figures);
}

std::string file_name_from(std::string_view text) {
    std::string name;
    for (const char letter : text.substr(0, 60)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
            name += letter;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    if (name.ends_with('-')) {
        name.pop_back();
    }
    return name.empty() ? "untitled" : name;
}

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    // Some cluster file systems have no locks, which is no reason to stop.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor_);
        throw InputError("{}: another looknext is writing to this folder", folder.string());
    }
}

FolderLock::~FolderLock() {
    close(descriptor_);
}

}  // namespace looknext

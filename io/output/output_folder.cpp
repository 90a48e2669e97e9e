#include "io/output/output_folder.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/output/delivery.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

Paths paths_of(const fs::path& folder, const FileNames& names) {
    Paths paths;
    for (const std::string& name : names) {
        paths.push_back(folder / name);
    }
    return paths;
}

// The files that an output always has, so that one in their way is found before the work.
FileNames usual_files(Output::Kind kind) {
    switch (kind) {
        case Output::Kind::results:
            return {"run.json",      "scenes.jsonl",      "trials.csv",
                    "fixations.csv", "saccades.csv",      "items.csv",
                    "summary.csv",   "subject_means.csv", "report.html"};
        case Output::Kind::comparison:
            return {"compare.json",      "anova.csv",      "contrasts.csv",
                    "distributions.csv", "exclusions.csv", "report.html"};
        case Output::Kind::power:
            return {"power.json", "power.csv", "report.html"};
        case Output::Kind::scorecard:
            return {"scorecard.csv", "scorecard.md", "report.html"};
        case Output::Kind::training:
            return {"learning.csv", "objects.csv", "report.html"};
        default:
            return {};
    }
}

}  // namespace

fs::path numbered_folder(std::string_view name, int number) {
    return fmt::format("results/{}-{:03}", file_name_from(name), number);
}

std::vector<fs::path> numbered_folders(std::string_view name) {
    const std::string prefix = file_name_from(name) + '-';
    std::vector<fs::path> folders;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator("results", absent)) {
        if (const std::string own = entry.path().filename();
            own.starts_with(prefix) &&
            own.find_first_not_of("0123456789", prefix.size()) == std::string::npos) {
            folders.push_back(entry);
        }
    }
    std::ranges::sort(folders, std::greater{}, [](const fs::path& folder) {
        return std::pair(folder.native().size(), folder);
    });
    return folders;
}

fs::path make_folder(const fs::path& requested, std::string_view name) {
    create_directories(requested.empty() ? "results" : requested);
    for (int number = 1; requested.empty(); ++number) {
        fs::path folder = numbered_folder(name, number);
        if (!exists(symlink_status(folder)) && create_directory(folder)) {
            return folder;
        }
    }
    return requested;
}

void Output::check() const {
    if (std::error_code ignored; exists(folder, ignored) && !is_directory(folder)) {
        throw InputError("{}: this is a file; name a folder", folder.string());
    }
    check_writable(folder.empty() ? "results" : folder);
    if (!is_directory(folder)) {
        return;
    }
    const FileNames own = own_files(folder, kind);
    refuse_inputs(paths_of(folder, own), inputs);
    refuse_inputs(paths_of(folder, usual_files(kind)), inputs);
    const bool may_share = kind == Kind::training || kind == Kind::displays || kind == Kind::frames;
    const bool is_free =
        may_share ? own.empty()
                  : std::ranges::all_of(fs::directory_iterator(folder), [&](const auto& entry) {
                        const fs::path name = entry.path().filename();
                        return name == lock_file || name == record_name(kind) || Draft::names(name);
                    });
    if (!is_free && !force) {
        throw InputError(
            "{}: {}; choose another folder, or pass --force to replace what looknext wrote there",
            folder.string(),
            exists(folder / unfinished_file) || exists(folder / rerun_folder)
                ? "holds an unfinished run, which `run --resume` continues"
                : "not empty");
    }
    refuse_foreign(folder, usual_files(kind), own);
}

void deliver_draft(const fs::path& draft, const Output& output, bool replaces) {
    const fs::path& folder = output.folder;
    FileNames fresh;
    for (const auto& entry : fs::recursive_directory_iterator(draft)) {
        if (!entry.is_directory() && entry.path().filename() != lock_file) {
            fresh.insert(entry.path().lexically_relative(draft));
        }
    }
    fresh.erase(record_name(output.kind));
    FileNames own = own_files(folder, output.kind);
    refuse_foreign(folder, fresh, own);
    own.erase(record_name(output.kind));
    FileNames outdated = own;
    std::erase_if(outdated, [&](const std::string& name) {
        return !replaces && !(name.starts_with("figures/") && fresh.contains("report.html"));
    });
    own.insert(fresh.begin(), fresh.end());
    write_record(folder, output.kind, own);
    remove_files(folder, outdated);
    // run.json says that the tables are whole, and report.html that all is.
    std::vector<std::string> order(fresh.begin(), fresh.end());
    std::ranges::stable_sort(order, {}, [](const std::string& name) {
        return std::pair(name == "report.html", name == "run.json");
    });
    for (const std::string& name : order) {
        create_directories((folder / name).parent_path());
        rename(draft / name, folder / name);
    }
    std::erase_if(own, [&](const std::string& name) {
        return outdated.contains(name) && !fresh.contains(name);
    });
    write_record(folder, output.kind, own);
    remove_all(draft);
    if (replaces && output.kind == Output::Kind::results) {
        remove_all(folder / rerun_folder);
    }
}

OutputFolder::OutputFolder(Output output, std::string_view name)
    : OutputFolder(std::move(output), name, true) {}

OutputFolder OutputFolder::adding_to(const fs::path& folder, Output::Kind kind) {
    check_writable(folder);
    return {{kind, folder}, "", false};
}

OutputFolder::OutputFolder(Output output, std::string_view name, bool replaces)
    : output_(std::move(output)), replaces_(replaces) {
    if (replaces) {
        output_.check();
    }
    is_new_ = !exists(output_.folder);
    output_.folder = make_folder(output_.folder, name);
    lock_ = std::make_unique<FolderLock>(folder());
    draft_ = folder() / ".looknext-draft.part";
    remove_all(draft_);
    create_directory(draft_);
}

OutputFolder::~OutputFolder() {
    std::error_code ignored;
    remove_all(draft_, ignored);
    lock_.reset();
    if (is_new_) {
        remove(folder(), ignored);  // which fails unless it is empty
    }
}

void OutputFolder::write(const std::vector<NamedFile>& files) const {
    for (const auto& [name, content] : files) {
        write_file(draft_ / name, content);
    }
}

void OutputFolder::deliver() {
    if (replaces_) {
        output_.check();  // another process may have been there before the lock
    }
    deliver_draft(draft_, output_, replaces_);
}

fs::path write_files(const Output& output, const std::vector<NamedFile>& files,
                     std::string_view name) {
    OutputFolder folder(output, name);
    folder.write(files);
    folder.deliver();
    return folder.folder();
}

}  // namespace looknext

#include "io/output/unrecorded.hpp"

#include <fstream>

#include "core/json.hpp"
#include "core/text.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

/// A table, and a column that its header has.
using Signs = std::initializer_list<std::pair<const char*, std::string_view>>;

void add_tables(const fs::path& folder, Signs tables, FileNames& own) {
    for (const auto& [name, sign] : tables) {
        std::string header;
        std::getline(std::ifstream(folder / name), header);
        if (header.find(sign) != std::string::npos) {
            own.insert(name);
        }
    }
}

// The page holds each of its figures. One that was edited since is the user's.
void add_report(const fs::path& folder, FileNames& own) {
    const std::string page =
        is_regular_file(folder / "report.html") ? read_file(folder / "report.html") : "";
    if (page.find("<p>Made by looknext ") == std::string::npos) {
        return;
    }
    own.insert("report.html");
    std::error_code absent;
    // Later pages list their files by SHA-256.
    for (const std::string& line : split(page.substr(page.rfind("<p>Made by looknext ")), '\n')) {
        constexpr std::size_t digits = 64;
        const std::string name = line.size() > digits + 1 ? line.substr(digits + 1) : "";
        if (line.find(' ') == digits && is_regular_file(folder / name, absent) &&
            line.starts_with(file_sha256(folder / name))) {
            own.insert(name);
        }
    }
    for (const auto& entry : fs::directory_iterator(folder / "figures", absent)) {
        const std::string name = entry.path().filename();
        if (entry.is_regular_file() && name.find_first_not_of("0123456789") == 2 &&
            name.ends_with(".svg")) {
            const std::string svg = read_file(entry);
            const std::size_t start = svg.find("<svg");
            const std::size_t place =
                start != std::string::npos ? page.find(svg.substr(start) + "<figcaption>") : start;
            // A copy under another number is the user's too.
            std::size_t number = 0;
            for (std::size_t at = page.find("<figure "); at < place;
                 at = page.find("<figure ", at + 1)) {
                ++number;
            }
            if (place != std::string::npos && name.starts_with(fmt::format("{:02}-", number))) {
                own.insert("figures/" + name);
            }
        }
    }
}

/// Null unless looknext wrote it.
Json description_in(const fs::path& file) {
    try {
        Json json = parse_json(read_file(file));
        return json.contains("format") && json.contains("version") ? json : Json();
    } catch (const InputError&) {
        return {};
    }
}

void add_results(const fs::path& folder, FileNames& own) {
    for (const std::string_view name :
         {std::string_view("run.json"), shard_file, unfinished_file}) {
        Json run = description_in(folder / name);
        if (!run.contains("report")) {
            continue;
        }
        own.insert({std::string(name), "scenes.jsonl", "trials.csv", "fixations.csv",
                    "saccades.csv", "items.csv"});
        add_tables(folder, {{"summary.csv", "latency_quantile"}}, own);
        // An import has neither of these.
        if (!run["seed"].is_null()) {
            add_tables(folder, {{"subjects.csv", "observer"}}, own);
            own.insert("clip.mp4");
        }
        for (const Json& observer :
             run["report"].is_object() ? run["report"]["companions"] : Json()) {
            own.insert(fs::path(observer.is_string() ? observer.get<std::string>() : ".") /
                       record_name(Output::Kind::results));
        }
    }
}

}  // namespace

FileNames unrecorded_own_files(const fs::path& folder, Output::Kind kind) {
    using enum Output::Kind;
    FileNames own;
    if (kind == results) {
        add_results(folder, own);
    } else if (kind == comparison && description_in(folder / "compare.json").contains("folders")) {
        own.insert("compare.json");
        add_tables(folder,
                   {{"agreement.csv", "ceiling_rms"},
                    {"anova.csv", "incomplete_subjects"},
                    {"contrasts.csv", "tost_holm_p"},
                    {"differences.csv", "tost_holm_p"},
                    {"distributions.csv", "ks_subject_p"},
                    {"exclusions.csv", "folder,reason,trials"},
                    {"scanpaths.csv", "share_of_ceiling"},
                    {"typicality.csv", "simulated_low"}},
                   own);
    } else if (kind == power && description_in(folder / "power.json").contains("caveat")) {
        own.insert("power.json");
        add_tables(folder, {{"power.csv", "subjects,repeats,trials,power"}}, own);
    } else if (kind == training) {
        add_tables(folder, {{"learning.csv", "network,step,error"}}, own);
        if (!own.empty()) {
            add_tables(folder,
                       {{"objects.csv", "object,"},
                        {"alpha.csv", "target,"},
                        {"confusion.csv", "shown,"},
                        {"table-10.1.csv", "hidden_units,thesis"}},
                       own);
        }
    }
    if (!own.empty()) {
        add_report(folder, own);
    }
    return own;
}

}  // namespace looknext

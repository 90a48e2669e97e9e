#include "io/readers/bids_files.hpp"

#include <algorithm>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "io/readers/readers.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view physio_ending = "_physio.tsv.gz";

std::vector<std::string> entities_of(const fs::path& file) {
    std::vector<std::string> entities = split(file.filename().string(), '_');
    entities.pop_back();
    return entities;
}

/// The files ending in SUFFIX that apply to `data_file`, the nearest and most specific first.
std::vector<fs::path> inherited(const fs::path& data_file, std::string_view suffix) {
    constexpr int most_levels = 4;  // data type, session, subject, data set
    const std::vector<std::string> own = entities_of(data_file);
    const auto is_own = [&](const std::string& entity) { return holds(own, entity); };
    std::vector<fs::path> files;
    fs::path folder = fs::absolute(data_file).lexically_normal().parent_path();
    for (int level = 0; level < most_levels; ++level, folder = folder.parent_path()) {
        std::vector<fs::path> here;
        std::error_code unreadable;
        for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
            if (split(entry.path().filename().string(), '_').back() == suffix &&
                std::ranges::all_of(entities_of(entry.path()), is_own)) {
                here.push_back(entry.path());
            }
        }
        std::ranges::sort(here, std::greater{}, [](const fs::path& file) {
            return std::pair(entities_of(file).size(), file);
        });
        files.insert(files.end(), here.begin(), here.end());
        if (fs::exists(folder / "dataset_description.json", unreadable)) {
            break;
        }
    }
    return files;
}

std::vector<fs::path> physio_files(const fs::path& path) {
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (auto entry =
             fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied);
         entry != fs::recursive_directory_iterator(); ++entry) {
        const std::string name = entry->path().filename().string();
        if (name == "derivatives" || name == "sourcedata" || name.starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (is_bids_physio(name)) {
            files.push_back(entry->path());
        }
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

Sidecar::Sidecar(const fs::path& data_file, std::string_view suffix, ImportContext& context)
    : name_(data_file.string()) {
    for (const fs::path& file : inherited(data_file, fmt::format("{}.json", suffix))) {
        nearest_first_.emplace_back(file.string(), read_json(file));
        context.other_inputs.insert(file);
    }
}

std::optional<JsonObject> Sidecar::giving(const std::string& key) const {
    for (const auto& [name, json] : nearest_first_) {
        if (JsonObject file{json, name}; file.has(key)) {
            return file;
        }
    }
    return std::nullopt;
}

JsonObject Sidecar::required(const std::string& key) const {
    const auto file = giving(key);
    return file ? *file : throw InputError("{}: no JSON sidecar gives its \"{}\"", name_, key);
}

std::string Sidecar::text(const std::string& key) const {
    const auto file = giving(key);
    return file ? file->text(key) : "";
}

std::vector<std::string> Sidecar::columns() const {
    const JsonObject file = required("Columns");
    if (file.at("Columns").empty()) {
        throw file.error("Columns", file.at("Columns"), "a name for each column");
    }
    return file.list<std::string>("Columns");
}

std::string Sidecar::unit_of(const std::string& column) const {
    const auto file = giving(column);
    return file && file->object(column).has("Units")
               ? lower_case(file->object(column).text("Units"))
               : "";
}

bool is_bids_physio(const fs::path& file) {
    const std::string name = file.filename().string();
    return name.ends_with(physio_ending) ||
           (name.starts_with("sub-") && name.ends_with("_physio.tsv"));
}

std::string bids_entity(const fs::path& file, std::string_view key) {
    for (const std::string& entity : entities_of(file)) {
        if (entity.starts_with(fmt::format("{}-", key))) {
            return entity.substr(key.size() + 1);
        }
    }
    return {};
}

std::optional<fs::path> bids_task_events(const fs::path& physio) {
    const std::vector<fs::path> files = inherited(physio, "events.tsv");
    return files.empty() ? std::nullopt : std::optional(files[0]);
}

std::vector<fs::path> bids_recordings(const fs::path& path, ImportContext& context) {
    const std::string wanted = context.options.eye == Eye::right ? "right" : "left";
    std::map<fs::path, fs::path> by_run;
    for (const fs::path& file : physio_files(path)) {
        const Sidecar sidecar(file, "physio", context);
        if (lower_case(sidecar.text("PhysioType")) != "eyetrack") {
            context.dropped.add("physio files whose PhysioType is not eyetrack");
            continue;
        }
        std::vector<std::string> entities = entities_of(file);
        std::erase_if(entities,
                      [](const std::string& entity) { return entity.starts_with("recording-"); });
        const bool is_wanted = lower_case(sidecar.text("RecordedEye")) == wanted;
        if (!is_wanted && context.options.eye) {
            context.dropped.add("recordings of the other eye");
            continue;
        }
        if (exists(fs::path(file) += ".gz")) {
            context.dropped.add("unpacked copies of physio files");
            continue;
        }
        const auto [run, is_new] =
            by_run.try_emplace(file.parent_path() / join(entities, "_"), file);
        if (!is_new) {
            context.dropped.add("recordings of the other eye");
            context.note(
                "both eyes were recorded, and the left is used; --eye right takes the other");
            run->second = is_wanted ? file : run->second;
        }
    }
    if (by_run.empty()) {
        throw InputError(
            "{}: no BIDS eye tracking{} is here (files that end in {}, with PhysioType eyetrack); "
            "for other formats, name the files themselves",
            path.string(), context.options.eye ? " of that eye" : "", physio_ending);
    }
    std::vector<fs::path> files;
    for (const auto& run : by_run) {
        files.push_back(run.second);
    }
    return files;
}

}  // namespace looknext

#include "experiments/experiment.hpp"

#include "core/files.hpp"
#include "experiments/bundled.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

// Defaults are noted by the table that lacks them, so the tables that always apply must exist.
void add_standing_tables(Node& root) {
    for (const char* name : {"screen", "trial", "observer", "measures"}) {
        root.at(name);
    }
}

}  // namespace

std::uint64_t Experiment::seed() const {
    const Variables none;
    Scope scope{none};
    return section(scope).integer("seed", {0, 0x1p53 - 1}, 1);
}

Experiment load_experiment(const std::string& file_or_name,
                           const std::vector<std::string>& settings) {
    Experiment experiment{file_or_name.empty() ? "run" : file_or_name};
    Source source{experiment.name, fs::current_path()};
    std::string text;
    if (fs::exists(file_or_name) && !fs::is_directory(file_or_name)) {
        const fs::path file = fs::absolute(file_or_name).lexically_normal();
        text = read_toml_text(file);
        source.folder = file.parent_path();
        experiment.name = file.stem();
        experiment.input_hashes[file] = file_sha256(file);
    } else if (!file_or_name.empty()) {
        text = bundled_study(file_or_name);
    }
    experiment.description = header_comment(text);
    experiment.root = parse_toml(text, keep_source(source));
    for (const std::string& setting : settings) {
        apply_setting(experiment.root, setting);
    }
    add_standing_tables(experiment.root);
    // A trained file is there to be used, whatever evidence the observer takes by default.
    if (const Node* objects = experiment.root.find("objects");
        objects != nullptr && objects->find("trained") != nullptr &&
        experiment.root.at("observer").find("evidence") == nullptr) {
        experiment.root.at("observer").at("evidence").value = "network";
    }
    const Variables none;
    Scope scope{none};
    experiment.section(scope).allow({"seed",      "subjects", "repeats",  "conditions", "weight",
                                     "blocks",    "between",  "shuffle",  "screen",     "factors",
                                     "variables", "display",  "fixation", "task",       "objects",
                                     "trial",     "observer", "measures", "report",     "fit"});
    return experiment;
}

Experiment recorded_experiment(const std::string& json, const fs::path& folder) {
    const std::string name = (folder / "run.json").string();
    const Node located = parse_json(json, keep_source({name, folder}));
    const Node* base = located.find("folder");
    Experiment experiment{
        .root = parse_json(json,
                           keep_source({name, base != nullptr ? fs::path(base->text()) : folder}))};
    add_standing_tables(experiment.root);
    return experiment;
}

}  // namespace looknext

#include "experiments/display/object_section.hpp"

#include <algorithm>

#include "experiments/objects/object_folder.hpp"
#include "experiments/objects/objects_file.hpp"

namespace looknext {

ObjectSection::ObjectSection(const Experiment& experiment) {
    const Variables none;
    Scope scope{none};
    const Section section =
        experiment.section(scope).section("objects").allow({"folder", "trained"});
    if (section.has("folder")) {
        const std::filesystem::path folder = section.path("folder");
        const ObjectFolder listed = section.blame("folder", [&] { return list_objects(folder); });
        for (const NamedObject& object : listed.objects) {
            names_.push_back(object.name);
            pictures_.push_back(object.views[0].file);
        }
    }
    if (section.has("trained")) {
        trained_file_ = section.path("trained");
        section.blame("trained", [&] { origin_of_objects(trained_file_); });
    }
}

std::size_t ObjectSection::index_of(const std::string& name) const {
    const auto found = std::ranges::find(names_, name);
    if (found == names_.end()) {
        throw InputError("[objects] folder has no object of this name; {}",
                         suggestion(name, names_));
    }
    return found - names_.begin();
}

std::string ObjectSection::name_of(const Appearance& look) const {
    const auto found = std::ranges::find(pictures_, look.picture);
    return found != pictures_.end() ? names_[found - pictures_.begin()]
                                    : std::filesystem::path(look.picture).stem().string();
}

std::shared_ptr<const LearnedObjects> ObjectSection::trained(const ObserverKind& kind,
                                                             const ParameterSet& parameters) const {
    return load_objects(trained_file_, kind, parameters);
}

}  // namespace looknext

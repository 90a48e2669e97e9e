#include "data/pictures.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {
namespace {

template <class AnyScene, class Visitor>
void for_each_picture(AnyScene& scene, const Visitor& visit) {
    const auto visit_any = [&](auto& path) {
        if (!path.empty()) {
            visit(path);
        }
    };
    if (scene.backdrop) {
        visit_any(scene.backdrop->picture);
    }
    if (scene.fixation_point) {
        visit_any(scene.fixation_point->look.picture);
    }
    for (auto& item : scene.items) {
        visit_any(item.look.picture);
    }
    for (auto& sought : scene.sought) {
        visit_any(sought.look.picture);
        for (auto& look : sought.extremes) {
            visit_any(look.picture);
        }
    }
}

}  // namespace

std::vector<std::string> pictures_of(const Scene& scene) {
    std::vector<std::string> paths;
    for_each_picture(scene, [&](const std::string& path) { paths.push_back(path); });
    return paths;
}

Scene with_pictures(Scene scene, const std::function<std::string(const std::string&)>& new_path) {
    for_each_picture(scene, [&](std::string& path) { path = new_path(path); });
    return scene;
}

void add_picture_hashes(const Scene& scene, FileHashes& hashes) {
    for_each_picture(scene, [&](const std::string& path) {
        if (!hashes.contains(path) && std::filesystem::is_regular_file(path)) {
            hashes[path] = file_sha256(path);
        }
    });
}

std::string scene_id_of(const Scene& scene, const FileHashes& hashes) {
    return scene_id_of(scene_to_json(with_pictures(scene, [&](const std::string& path) {
        const auto found = hashes.find(path);
        return found != hashes.end() ? found->second : path;
    })));
}

void PictureCheck::check(const std::string& picture) {
    if (unchanged_.contains(picture)) {
        return;
    }
    const auto hash = info_.input_hashes.find(picture);
    if (hash != info_.input_hashes.end() && std::filesystem::is_regular_file(picture) &&
        hash->second != file_sha256(picture)) {
        throw InputError(
            "{} has changed since the trials of '{}' were made, so it is not what the subjects "
            "saw; put the original back",
            picture, info_.name);
    }
    unchanged_.insert(picture);
}

void PictureCheck::check(const Scene* scene) {
    if (scene != nullptr) {
        for_each_picture(*scene, [this](const std::string& path) { check(path); });
    }
}

}  // namespace looknext

#include "experiments/subjects/practice.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/lists.hpp"
#include "stimuli/scene_json.hpp"

namespace looknext {
namespace {

constexpr std::size_t max_non_targets = 64;
constexpr std::size_t max_tasks = 1000;

/// Of the sought looks, rising. One that is not among the types gets their number.
std::vector<std::size_t> places_of(std::span<const SoughtObject> sought,
                                   std::span<const Appearance> types) {
    std::vector<std::size_t> places;
    for (const SoughtObject& one : sought) {
        places.push_back(std::ranges::find(types, one.look) - types.begin());
    }
    std::ranges::sort(places);
    return places;
}

}  // namespace

Practice::Practice(const Node& root) {
    if (const Node* stored = root.find("item_types")) {
        for (const SoughtObject& type : scene_from_json(to_json(*stored)).sought) {
            item_types_.push_back(type.look);
        }
    }
    if (const Node* stored = root.find("non_targets")) {
        for (const Json& task : Json::parse(to_json(*stored))) {
            add_non_targets(task.at("while_seeking").get<Types>(), task.at("types").get<Types>());
        }
    }
}

Practice::Types Practice::add_types(std::span<const Appearance> types) {
    Types places;
    for (const Appearance& type : types) {
        places.push_back(item_types_.size() <= max_item_types
                             ? add_once(item_types_, type)
                             : std::ranges::find(item_types_, type) - item_types_.begin());
    }
    return places;
}

void Practice::add_non_targets(Types targets, const Types& others) {
    std::ranges::sort(targets);
    if (targets.empty() || others.empty() || targets.back() >= item_types_.size() ||
        (non_targets_.size() >= max_tasks && !non_targets_.contains(targets))) {
        return;
    }
    Types& known = non_targets_[targets];
    for (const std::size_t type : others) {
        if (type < item_types_.size() && known.size() < max_non_targets && !holds(targets, type)) {
            add_once(known, type);
        }
    }
}

void Practice::add(const Display& display) {
    const Types places = add_types(display.item_types);
    Types others;
    for (std::size_t i = 0; i < display.type_of_item.size(); ++i) {
        if (display.scene->items[i].role != Role::target &&
            display.type_of_item[i] < places.size()) {
            others.push_back(places[display.type_of_item[i]]);
        }
    }
    add_non_targets(places_of(display.scene->sought, item_types_), others);
}

void Practice::add(const Practice& later) {
    const Types places = add_types(later.item_types_);
    const auto moved = [&](Types types) {
        std::ranges::transform(types, types.begin(),
                               [&](std::size_t type) { return places[type]; });
        return types;
    };
    for (const auto& [targets, others] : later.non_targets_) {
        add_non_targets(moved(targets), moved(others));
    }
}

void Practice::store(Node& root) const {
    Scene types;
    for (const Appearance& type : item_types_) {
        types.sought.push_back({type});
    }
    root.at("item_types") = node_from_json(scene_to_json(types), root.origin);
    Json tasks = Json::array();
    for (const auto& [targets, others] : non_targets_) {
        tasks.push_back({{"while_seeking", targets}, {"types", others}});
    }
    root.at("non_targets") = node_from_json(tasks.dump(), root.origin);
}

std::vector<Appearance> Practice::non_targets(std::span<const SoughtObject> sought) const {
    std::vector<Appearance> looks;
    if (const auto known = non_targets_.find(places_of(sought, item_types_));
        known != non_targets_.end()) {
        for (const std::size_t type : known->second) {
            looks.push_back(item_types_[type]);
        }
    }
    return looks;
}

void Practice::replace(const Appearance& type, const Appearance& changed) {
    std::ranges::replace(item_types_, type, changed);
}

}  // namespace looknext

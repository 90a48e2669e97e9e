#include "experiments/subjects/task_sets.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "experiments/learned_cache.hpp"
#include "sim/task.hpp"

namespace looknext {
namespace {

std::string viewing_key(const VirtualSubject& subject, const Screen& screen) {
    return fmt::format("{}{} {} {} {} {}", subject.perception_key, screen.width_px(),
                       screen.height_px(), screen.pixels_per_degree(),
                       screen.physical().has_value(), to_pixel(screen.background()));
}

}  // namespace

void require_followed(const VirtualSubject& subject, const Scene& scene) {
    const std::optional<std::string> part = subject.observer->cannot_follow(scene.instruction);
    if (!part) {
        return;
    }
    Names able = observer_names();
    std::erase_if(able, [&](const std::string& name) {
        const ObserverKind& kind = find_observer(name);
        return kind.make(ParameterSet(kind.parameters))
            ->cannot_follow(scene.instruction)
            .has_value();
    });
    throw InputError(
        "the observer {} cannot follow task.{}; {}", subject.population->kind->name, *part,
        able.empty() ? "no observer can" : "observers that take this task: " + join(able, ", "));
}

TaskSets::TaskSets(Practice practice, const ObjectSection& objects, Monitor monitor)
    : practice_(std::move(practice)), objects_(objects), monitor_(std::move(monitor)) {}

TaskSets TaskSets::with(const Appearance& type, const Appearance& changed) const {
    Practice practice = practice_;
    practice.replace(type, changed);
    return {std::move(practice), objects_, Monitor{}};
}

bool TaskSets::learns_quickly() const {
    constexpr std::size_t few_types = 12;
    return practice_.item_types().size() <= few_types || objects_.has_trained_file();
}

std::string TaskSets::key(const VirtualSubject& subject, const Scene& scene) {
    const auto [rule, odd_in, go, always_present] = scene.instruction;
    std::string text =
        fmt::format("{} {} {} {} {}", viewing_key(subject, scene.screen), static_cast<int>(rule),
                    static_cast<int>(odd_in), static_cast<int>(go), always_present);
    for (const SoughtObject& sought : scene.sought) {
        text += fmt::format("\n{} {}", describe(sought.look), sought.pertinence);
        for (const Appearance& extreme : sought.extremes) {
            text += describe(extreme);
        }
    }
    return text;
}

std::shared_ptr<const LearnedObjects> TaskSets::learned(const VirtualSubject& subject,
                                                        const Scene& scene) const {
    if (scene.sought.empty() || !subject.observer->learns_objects()) {
        return nullptr;
    }
    return learned_.get(viewing_key(subject, scene.screen), [&] {
        const ObserverKind& kind = *subject.population->kind;
        if (objects_.has_trained_file()) {
            return objects_.trained(kind, subject.parameters);
        }
        if (practice_.item_types().size() > max_item_types) {
            throw InputError(
                "the experiment has more than {} item types for the observer {} to learn; vary "
                "items by their "
                "jitter keys, or set observer.evidence = \"gaussian\"",
                max_item_types, kind.name);
        }
        std::vector<ObjectPicture> pictures;
        for (const Appearance& type : practice_.item_types()) {
            pictures.push_back(object_picture(type, scene.screen));
        }
        return learned_objects_for(pictures, kind, subject.parameters, monitor_);
    });
}

void TaskSets::train(const VirtualSubject& subject, const Scene& scene) const {
    learned(subject, scene);
}

InstructedObserver TaskSets::instruct(const VirtualSubject& subject, const Scene& scene) const {
    const auto take_task = [&] {
        require_followed(subject, scene);
        Task task = task_of(scene);
        task.learned = learned(subject, scene);
        for (const Appearance& look : practice_.non_targets(scene.sought)) {
            task.non_targets.push_back(
                non_targets_.get(viewing_key(subject, scene.screen) + describe(look),
                                 [&] { return object_picture(look, scene.screen); }));
        }
        for (std::size_t i = 0;
             objects_.has_trained_file() && task.learned && i < task.targets.size(); ++i) {
            task.targets[i].picture.name = objects_.name_of(scene.sought[i].look);
        }
        return subject.observer->take_task(task);
    };
    return {subject.observer, goals_.get(key(subject, scene), take_task)};
}

}  // namespace looknext

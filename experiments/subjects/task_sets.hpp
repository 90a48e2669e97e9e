#pragma once

#include <string>
#include <vector>

#include "core/monitor.hpp"
#include "experiments/display/object_section.hpp"
#include "experiments/subjects/practice.hpp"
#include "experiments/subjects/subjects.hpp"
#include "sim/replay.hpp"

namespace looknext {

/// An observer that cannot follow the scene's instruction is an InputError.
void require_followed(const VirtualSubject& subject, const Scene& scene);

/// Gives subjects their tasks. An observer that learns objects is first trained on the
/// experiment's item types. Any thread may use it.
class TaskSets {
public:
    /// `objects` must outlive this.
    TaskSets(Practice practice, const ObjectSection& objects, Monitor monitor);

    InstructedObserver instruct(const VirtualSubject& subject, const Scene& scene) const;
    /// Trains the classifier that instruct() would need, so that threads do not each do it.
    void train(const VirtualSubject& subject, const Scene& scene) const;

    /// Those of the same experiment with one item type changed.
    TaskSets with(const Appearance& type, const Appearance& changed) const;
    /// Whether a classifier for its item types is to be had in a moment.
    bool learns_quickly() const;

    /// Equal for trials whose subjects make the same of their tasks.
    static std::string key(const VirtualSubject& subject, const Scene& scene);

private:
    std::shared_ptr<const LearnedObjects> learned(const VirtualSubject& subject,
                                                  const Scene& scene) const;

    Practice practice_;
    const ObjectSection& objects_;
    Monitor monitor_;
    Memo<std::string, std::shared_ptr<const LearnedObjects>> learned_{256};
    Memo<std::string, ObjectPicture> non_targets_{256};
    Memo<std::string, std::shared_ptr<const Goal>> goals_{20'000};
};

}  // namespace looknext

#include <algorithm>
#include <list>
#include <mutex>

#include "core/error.hpp"
#include "model/observer.hpp"
#include "model/observers/built_in.hpp"

namespace looknext {
namespace {

// A list, because references to its elements outlast later additions.
std::list<ObserverKind>& registry() {
    static std::list<ObserverKind> kinds{
        timed_observer(),           tva2011_observer(),           coalition_observer(),
        center_surround_observer(), spectral_residual_observer(), random_observer(),
    };
    return kinds;
}

std::recursive_mutex registry_mutex;

}  // namespace

const ObserverKind& find_observer(std::string_view name) {
    const std::scoped_lock lock(registry_mutex);
    const auto found = std::ranges::find(registry(), name, &ObserverKind::name);
    if (found == registry().end()) {
        throw InputError("unknown observer '{}'; {}", name, suggestion(name, observer_names()));
    }
    return *found;
}

std::vector<std::string> observer_names() {
    const std::scoped_lock lock(registry_mutex);
    std::vector<std::string> names;
    std::ranges::transform(registry(), std::back_inserter(names), &ObserverKind::name);
    return names;
}

const ObserverKind& default_observer() {
    return registry().front();
}

void register_observer(ObserverKind kind) {
    const std::scoped_lock lock(registry_mutex);
    if (std::ranges::find(registry(), kind.name, &ObserverKind::name) != registry().end()) {
        throw std::invalid_argument("an observer named '" + kind.name + "' exists already");
    }
    registry().push_back(std::move(kind));
}

}  // namespace looknext

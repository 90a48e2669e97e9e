#include "sim/viewer/recording.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "data/pictures.hpp"
#include "stimuli/picture.hpp"

namespace looknext::viewer {

std::string Recording::origin() const {
    return info().simulated ? fmt::format("Simulated ({})", info().source) : "Recorded";
}

Recording::State Recording::state_of(const std::string& picture) {
    const auto [known, is_new] = pictures_.try_emplace(picture, State::changed);
    try {
        if (is_new) {
            PictureCheck(info()).check(picture);
            known->second = State::gone;
            picture_size(picture);
            known->second = State::unchanged;
        }
    } catch (const InputError& error) {
        monitor_.note(fmt::format("warning: a picture is {}not shown: {}",
                                  known->second == State::gone ? "missing and " : "",
                                  error.what()));
    }
    return known->second;
}

Recording::Checked Recording::check_pictures(const Scene& scene) {
    Checked checked{scene};
    const auto is_gone = [&](const std::string& picture) {
        const State state = state_of(picture);
        const std::string note = state == State::gone
                                     ? "A picture is missing"
                                     : "A picture has changed since these results were made";
        if (state != State::unchanged && !holds(checked.notes, note)) {
            checked.notes.push_back(note);
        }
        checked.complete = checked.complete && state == State::unchanged;
        return state != State::unchanged;
    };
    const auto check = [&](Appearance& look) {
        if (look.shape == Shape::picture && is_gone(look.picture)) {
            look = {Shape::square,
                    look.size_deg,
                    {160, 160, 160},
                    look.orientation_deg,
                    look.size_deg / 30};
        }
    };
    if (scene.backdrop && is_gone(scene.backdrop->picture)) {
        checked.scene.backdrop.reset();
    }
    for (Item& item : checked.scene.items) {
        check(item.look);
    }
    for (SoughtObject& sought : checked.scene.sought) {
        check(sought.look);
    }
    if (checked.scene.fixation_point) {
        check(checked.scene.fixation_point->look);
    }
    return checked;
}

}  // namespace looknext::viewer

#include "experiments/display/task_section.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/lists.hpp"
#include "stimuli/overview.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

bool shows_target(const Scene& scene) {
    return std::ranges::count(scene.items, Role::target, &Item::role) > 0;
}

/// A display that only stands for what people saw may be all interest areas.
bool is_drawn(const Scene& scene) {
    return std::ranges::any_of(scene.items,
                               [](const Item& item) { return item.look.shape != Shape::area; });
}

bool differ_in(OddIn feature, const Appearance& a, const Appearance& b) {
    const auto form = [](const Appearance& look) {
        return std::tie(look.shape, look.sides, look.text, look.orientation_deg);
    };
    const auto extent = [](const Appearance& look) {
        return std::tie(look.thickness_deg, look.stroke_deg, look.height_deg, look.cycles_per_deg);
    };
    // What a picture shows, or what lies in an area, may differ in anything.
    return a.picture != b.picture || a.shape == Shape::area ||
           (feature == OddIn::color   ? a.color != b.color
            : feature == OddIn::shape ? form(a) != form(b) || extent(a) != extent(b)
            : feature == OddIn::size  ? a.size_deg != b.size_deg || extent(a) != extent(b)
                                      : form(a) != form(b));
}

bool has_target_odd_in(OddIn feature, const Scene& scene) {
    return std::ranges::any_of(scene.items, [&](const Item& target) {
        return target.role == Role::target &&
               (scene.backdrop || std::ranges::any_of(scene.items, [&](const Item& other) {
                    return other.role != Role::target &&
                           differ_in(feature, target.look, other.look);
                }));
    });
}

}  // namespace

TaskSection::TaskSection(const Section& root)
    : root_(root),
      task_(root.section("task").allow({"targets", "rule", "odd_in", "go", "always_present"})) {
    // The default follows the display, so it is not recorded as if it had been written.
    if (task_.has("rule")) {
        instruction_.rule = static_cast<Rule>(task_.choice("rule", rule_names()));
    }
    instruction_.go = static_cast<GoSignal>(task_.choice("go", go_signal_names(), 0));
    if (instruction_.rule == Rule::odd_one) {
        instruction_.odd_in = static_cast<OddIn>(task_.choice("odd_in", odd_in_names(), 0));
    } else {
        task_.pass_over({"odd_in"}, "it needs rule = \"odd_one\"");
    }
}

bool TaskSection::shows_targets_first() const {
    return instruction_.rule != Rule::odd_one && instruction_.rule != Rule::free;
}

void TaskSection::name_targets(SceneBuilder& builder) const {
    KeyUse* const use = task_.scope().use;
    if (!shows_targets_first()) {
        task_.pass_over({"targets"},
                        "under the rules odd_one and free the subject is shown no target; give the "
                        "display's item role = \"target\" to have it scored");
        // They still give items their roles, as they do in the conditions with another rule.
        task_.scope().use = nullptr;
    }
    for (const Section& target : task_.sections("targets")) {
        const ItemSpec spec = builder.read_item(target.allow({}, item_keys()), Role::target);
        if (spec.item.role != Role::target) {
            target.fail("role", "what [task] names is always a target");
        }
        target.discount(
            {"visible", "onset_ms", "offset_ms", "preview_color", "jitter_deg"},
            "[task] says what a target looks like, and [display] when and where it is shown");
        target.discount({"label"}, "the display's own items take the labels");
        builder.name_target(spec);
    }
    task_.scope().use = use;
}

void TaskSection::instruct(Scene& scene) const {
    scene.instruction = instruction_;
    check_rule(scene);
    check_go_signal(scene);
    scene.instruction.always_present = read_always_present(scene);
    scene.remove_found = read_remove_found(scene);
    if (!shows_targets_first()) {
        scene.sought.clear();
    }
}

void TaskSection::check_rule(const Scene& scene) const {
    const Rule rule = instruction_.rule;
    if (rule == Rule::away) {
        check_mirror_place(scene);
    }
    if (task_.scope().use == nullptr || !task_.has("rule") || rule == Rule::free) {
        return;
    }
    if (!shows_target(scene) && (scene.sought.empty() || rule == Rule::away)) {
        task_.discount({"rule"}, "no display has an item with role = \"target\"");
    }
    if (instruction_.odd_in != OddIn::any && !has_target_odd_in(instruction_.odd_in, scene)) {
        task_.discount({"odd_in"},
                       "no display has a target that differs from its other items in that");
    }
}

void TaskSection::check_mirror_place(const Scene& scene) const {
    const PointDeg start = read_start(root_.section("trial"));
    const std::vector<PointDeg> places = mirror_places(scene, start);
    if (places.size() > 1) {
        task_.fail("rule",
                   fmt::format("the subject can look away from one target, and the display "
                               "has targets at {} places; give the others role = \"distractor\"",
                               places.size()));
    }
    for (const PointDeg place : places) {
        if (distance_deg(place, start) < 1e-6) {
            task_.fail("rule",
                       "the target lies at the start position, which is its own mirror place");
        }
        if (!scene.screen.contains(place)) {
            task_.fail("rule", fmt::format("the target's mirror place through the start position, "
                                           "x = {:.2f}, y = {:.2f} deg, lies off the screen",
                                           place.x, place.y));
        }
    }
}

void TaskSection::check_go_signal(const Scene& scene) const {
    const bool on_fixation = instruction_.go == GoSignal::fixation_offset;
    if (instruction_.go == GoSignal::display) {
        return;
    }
    if (on_fixation && !root_.has("fixation")) {
        task_.fail("go",
                   "this needs a table [fixation], whose offset_ms is the time of the signal");
    }
    if (const double go_ms = go_time_ms(scene); std::isinf(go_ms)) {
        task_.discount({"go"}, on_fixation
                                   ? "no display has a fixation point that goes out, so the "
                                     "subject would wait for ever"
                                   : "no display shows an item with role = \"target\", so "
                                     "the subject would wait for ever");
    } else if (is_drawn(scene) && !holds(frame_onsets_ms(scene), go_ms)) {
        task_.fail("go", fmt::format("nothing changes on the screen at the target's onset, {} ms, "
                                     "so the subject cannot see the signal",
                                     go_ms));
    }
}

bool TaskSection::read_always_present(const Scene& scene) const {
    if (!task_.flag("always_present", false)) {
        return false;
    }
    if (instruction_.rule == Rule::free) {
        task_.discount({"always_present"}, "in free viewing the subject looks for nothing");
        return false;
    }
    // Only people can say what a photograph holds.
    const bool may_be_pictured =
        scene.backdrop && (!scene.sought.empty() || instruction_.rule == Rule::odd_one);
    if (!shows_target(scene) && !may_be_pictured) {
        task_.fail("always_present",
                   "this tells the subject that every display has a target, and one has none");
    }
    return true;
}

bool TaskSection::read_remove_found(const Scene& scene) const {
    const Section trial = root_.section("trial");
    if (!trial.flag("remove_found", false)) {
        return false;
    }
    if (instruction_.rule == Rule::away) {
        trial.discount({"remove_found"}, "under the rule away the target is not to be looked at");
        return false;
    }
    if (!shows_target(scene)) {
        trial.discount({"remove_found"}, "no display has an item with role = \"target\"");
    }
    return true;
}

}  // namespace looknext

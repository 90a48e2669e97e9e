#include "stimuli/overview.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "stimuli/render.hpp"

namespace looknext {
namespace {

double first_shown_ms(const Item& item) {
    return item.preview_color ? -infinity : item.onset_ms;
}

bool are_ever_together(const Item& a, const Item& b) {
    return std::max(first_shown_ms(a), first_shown_ms(b)) < std::min(a.offset_ms, b.offset_ms);
}

/// Targets before the rest, and the later before the earlier.
std::vector<std::size_t> by_importance(const std::vector<Item>& items, double until_ms) {
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t i) {
        return items[i].look.shape == Shape::area || first_shown_ms(items[i]) > until_ms;
    });
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
        return std::pair{items[i].role != Role::target, -items[i].onset_ms};
    });
    return order;
}

Item timeless(Item item, double until_ms) {
    item.look.color =
        item.onset_ms > until_ms ? item.preview_color.value_or(item.look.color) : item.look.color;
    item.onset_ms = -infinity;
    item.offset_ms = item.removed_ms = infinity;
    return item;
}

}  // namespace

Overview overview_of(const Scene& scene, double until_ms) {
    const std::vector<Item>& items = scene.items;
    std::vector<std::size_t> order = by_importance(items, until_ms);
    double moment_ms = scene.backdrop ? scene.backdrop->onset_ms : 0;
    if (!order.empty()) {
        // An item that stays is shown with the display of time 0.
        const Item& lead = items[order[0]];
        moment_ms =
            std::min(until_ms, lead.offset_ms > 0 ? std::max(lead.onset_ms, 0.0) : lead.onset_ms);
    }
    const auto is_on = [&](std::size_t i) {
        return first_shown_ms(items[i]) <= moment_ms && moment_ms < items[i].offset_ms;
    };
    std::vector<std::size_t> chosen;
    std::ranges::copy_if(order, std::back_inserter(chosen), is_on);
    std::erase_if(order, is_on);
    std::vector<double> radii_deg;
    for (std::size_t i = 0; i < items.size() && !order.empty(); ++i) {
        radii_deg.push_back(bounding_radius_deg(items[i].look));
    }
    Overview overview{scene};
    for (const std::size_t added : order) {
        bool apart = false;
        const auto is_in_the_way = [&](std::size_t i) {
            const double distance = distance_deg(items[i].position, items[added].position);
            if (are_ever_together(items[i], items[added])) {
                return items[i].role == Role::target && added > i && distance < radii_deg[added];
            }
            apart = true;
            return distance < radii_deg[i] + radii_deg[added];
        };
        if (std::ranges::none_of(chosen, is_in_the_way)) {
            chosen.push_back(added);
            overview.joins_frames = overview.joins_frames || apart;
        }
    }
    std::ranges::sort(chosen);
    Scene& shown = overview.scene;
    shown.items.clear();
    for (const std::size_t i : chosen) {
        shown.items.push_back(timeless(items[i], until_ms));
    }
    if (shown.fixation_point && moment_ms < shown.fixation_point->offset_ms) {
        shown.fixation_point->offset_ms = infinity;
    } else {
        shown.fixation_point.reset();
    }
    if (shown.backdrop && shown.backdrop->onset_ms <= until_ms) {
        shown.backdrop->onset_ms = -infinity;
        shown.backdrop->offset_ms = infinity;
    } else {
        shown.backdrop.reset();
    }
    return overview;
}

std::vector<PointDeg> mirror_places(const Scene& scene, PointDeg start) {
    std::vector<PointDeg> places;
    const PointDeg center = scene.fixation_point ? scene.fixation_point->position : start;
    for (const Item& item : scene.items) {
        if (scene.instruction.rule == Rule::away && item.role == Role::target) {
            add_once(places, 2 * center - item.position);
        }
    }
    return places;
}

std::string instruction_text(const Scene& scene) {
    const Instruction& instruction = scene.instruction;
    Names parts;
    if (instruction.rule == Rule::find_all) {
        parts.emplace_back("find all");
    } else if (instruction.rule == Rule::away) {
        parts.emplace_back("look away");
    } else if (instruction.rule == Rule::odd_one) {
        parts.emplace_back("find the odd one");
        if (instruction.odd_in != OddIn::any) {
            parts.back() += " in " + odd_in_names()[static_cast<std::size_t>(instruction.odd_in)];
        }
    } else if (instruction.rule == Rule::free) {
        parts.emplace_back("view freely");
    }
    if (instruction.go != GoSignal::display) {
        const double go_ms = go_time_ms(scene);
        const char* event =
            instruction.go == GoSignal::target_onset ? "target onset" : "fixation offset";
        parts.push_back(std::isfinite(go_ms) ? fmt::format("go on {} at {:.0f} ms", event, go_ms)
                                             : fmt::format("catch trial: no {}", event));
    }
    return join(parts, "; ");
}

}  // namespace looknext

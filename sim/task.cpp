#include "sim/task.hpp"

#include <fmt/core.h>

#include "stimuli/render.hpp"

namespace looknext {

std::string describe(const Appearance& look) {
    std::string name =
        look.shape == Shape::picture
            ? fmt::format("{} {} deg{}", look.picture, look.size_deg,
                          look.cut_out ? " cut out" : "")
            : fmt::format("{} {} deg {}", shape_names()[static_cast<int>(look.shape)],
                          look.size_deg, format_color(look.color));
    if (look.shape == Shape::polygon) {
        name += fmt::format(", {} sides", look.sides);
    } else if (look.shape == Shape::text) {
        name += fmt::format(", \"{}\"", look.text);
    }
    for (const auto& [label, member] : {std::pair{"turned", &Appearance::orientation_deg},
                                        std::pair{"stroke", &Appearance::stroke_deg},
                                        std::pair{"thickness", &Appearance::thickness_deg},
                                        std::pair{"height", &Appearance::height_deg},
                                        std::pair{"cycles", &Appearance::cycles_per_deg},
                                        std::pair{"phase", &Appearance::phase_deg}}) {
        if (look.*member != Appearance{}.*member) {
            name += fmt::format(", {} {}", label, look.*member);
        }
    }
    return name;
}

ObjectPicture object_picture(const Appearance& look, const Screen& screen) {
    return {describe(look), std::make_shared<const Image>(render_alone(look, screen))};
}

Task task_of(const Scene& scene) {
    Task task{.instruction = scene.instruction};
    if (scene.sought.empty() && scene.instruction.rule == Rule::find) {
        task.instruction.rule = Rule::free;
    }
    for (const SoughtObject& sought : scene.sought) {
        task.targets.push_back({object_picture(sought.look, scene.screen), sought.pertinence});
        for (const Appearance& variant : variants_of(sought)) {
            task.targets.back().variants.push_back(object_picture(variant, scene.screen));
        }
    }
    return task;
}

}  // namespace looknext

#include "stimuli/scene.hpp"

namespace looknext {

const std::vector<std::string>& shape_names() {
    static const std::vector<std::string> names{
        "disc", "square", "bar", "ring", "triangle", "diamond", "plus",    "x",
        "T",    "L",      "2",   "5",    "gaussian", "gabor",   "picture", "area"};
    return names;
}

const std::vector<std::string>& role_names() {
    static const std::vector<std::string> names{"target", "distractor", "background"};
    return names;
}

}  // namespace looknext

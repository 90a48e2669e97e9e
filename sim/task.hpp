#pragma once

#include <string>

#include "model/observer.hpp"
#include "stimuli/scene.hpp"

namespace looknext {

/// A name that tells an item type from every other: "disc 1.8 deg #cca366".
std::string describe(const Appearance& look);

/// The picture by which an observer gets to know an item type, named by describe().
ObjectPicture object_picture(const Appearance& look, const Screen& screen);

/// The scene's sought objects, as pictures.
Task task_of(const Scene& scene);

}  // namespace looknext

#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "model/observer.hpp"

/// The file that `looknext train` writes. docs/objects.md describes it.
namespace looknext {

/// "name = value" lines of the observer and of every parameter that its training depends on.
std::string training_key(const ObserverKind& kind, const ParameterSet& parameters);

/// JSON that reads back with exactly the same weights. `size_deg` is the longer side of the
/// pictures as they were shown, or 0 if they differed.
std::string objects_to_json(const LearnedObjects& learned, const ObserverKind& kind,
                            const ParameterSet& parameters, double size_deg = 0);

/// A file that is malformed, or was made by another observer or with other parameters of
/// perception, is an InputError that names each difference. The parameters of learning (hidden,
/// features, the grid, ...) need not agree: the file's network is used as it is.
std::shared_ptr<const LearnedObjects> load_objects(const std::filesystem::path& file,
                                                   const ObserverKind& kind,
                                                   const ParameterSet& parameters);

struct ObjectsOrigin {
    std::string observer;
    double size_deg = 0;
};

/// How the objects of a file were learned.
ObjectsOrigin origin_of_objects(const std::filesystem::path& file);

}  // namespace looknext

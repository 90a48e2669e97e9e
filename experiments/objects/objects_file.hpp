#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "model/observer.hpp"

/// The file that `looknext train` writes. docs/objects.md describes it.
namespace looknext {

/// "name = value" lines of the observer and of every parameter that its training depends on.
std::string training_key(const ObserverKind& kind, const ParameterSet& parameters);

/// JSON that reads back with exactly the same weights.
std::string objects_to_json(const LearnedObjects& learned, const ObserverKind& kind,
                            const ParameterSet& parameters);

/// A file that is malformed, or was made by another observer or with other parameters of
/// perception, is an InputError that names each difference. The parameters of learning (hidden,
/// features, the grid, ...) need not agree: the file's network is used as it is.
std::shared_ptr<const LearnedObjects> load_objects(const std::filesystem::path& file,
                                                   const ObserverKind& kind,
                                                   const ParameterSet& parameters);

/// The name of the observer that a file was made by.
std::string observer_of_objects(const std::filesystem::path& file);

}  // namespace looknext

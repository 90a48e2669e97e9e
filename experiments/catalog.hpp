#pragma once

#include <string>

namespace looknext {

/// The bundled studies and the observers, a line each.
std::string catalog();

/// An observer's parameters with their default population, as a Markdown table.
std::string parameter_reference(const std::string& observer);

}  // namespace looknext

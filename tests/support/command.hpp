#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/process.hpp"
#include "tests/support/paths.hpp"

namespace looknext::test {

/// Runs `looknext ARGUMENTS` as a user would.
inline ProcessResult run_looknext(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program().string());
    return run_process(arguments);
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The message of the InputError that `action` throws, or an empty string if it throws none.
template <class Action>
std::string input_error_of(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return {};
}

}  // namespace looknext::test

#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace looknext {

/// A fault in what the user gave: a file, an option or a value. The program ends with status 2.
/// The message reads "FILE:LINE: key = value: what is allowed". Other exceptions give status 1.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The end of a message about an unknown word: "did you mean 'x'? " if one of `allowed` is close,
/// then "allowed: a, b, c".
std::string suggestion(std::string_view word, std::span<const std::string> allowed);

}  // namespace looknext

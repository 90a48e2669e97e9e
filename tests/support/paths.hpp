#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace looknext::test {

/// A file of the checkout.
std::filesystem::path source_file(std::string_view relative);

/// The `looknext` program of this build.
std::filesystem::path program();

/// A file or folder of the reference data that may lie beside the checkout, in `../shared`.
/// Without it the test case is skipped.
std::filesystem::path shared_file(std::string_view relative);

/// What skip() throws to tests/main.cpp. It is no std::exception, so that other handlers let it
/// pass.
struct Skipped {};

/// Prints the reason and ends the test case. The other cases still run.
[[noreturn]] void skip(std::string_view reason);

class ScratchFolder : public TemporaryFolder {
public:
    std::filesystem::path operator/(std::string_view name) const { return path() / name; }
    /// Writes a file, with any folders above it, and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view content) const;
};

}  // namespace looknext::test

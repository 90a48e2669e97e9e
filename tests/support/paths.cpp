#include "tests/support/paths.hpp"

#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>

#include "core/files.hpp"

namespace looknext::test {
namespace fs = std::filesystem;

fs::path source_file(std::string_view relative) {
    return fs::path(LOOKNEXT_SOURCE_DIR) / relative;
}

fs::path program() {
    return fs::path(LOOKNEXT_BINARY_DIR) / "looknext";
}

fs::path shared_file(std::string_view relative) {
    fs::path file = fs::path(LOOKNEXT_SOURCE_DIR).parent_path() / "shared" / relative;
    if (!fs::exists(file)) {
        skip(fmt::format("{} is not there", file.string()));
    }
    return file;
}

void skip(std::string_view reason) {
    fmt::print(stderr, "skipped: {}\n", reason);
    throw Skipped{};
}

fs::path ScratchFolder::write(std::string_view name, std::string_view content) const {
    fs::path file = path() / name;
    fs::create_directories(file.parent_path());
    write_file(file, content);
    return file;
}

}  // namespace looknext::test

#include "core/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <optional>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "core/error.hpp"

namespace looknext {
namespace fs = std::filesystem;
namespace {

template <class Consume>
void read_in_chunks(const fs::path& file, const Consume& consume) {
    if (fs::is_directory(file)) {
        throw InputError("{}: this is a folder; a file is needed", file.string());
    }
    std::ifstream stream(file, std::ios::binary);
    std::string chunk(std::size_t{1} << 16, '\0');
    while (stream) {
        stream.read(chunk.data(), std::ssize(chunk));
        consume(std::string_view{chunk}.substr(0, stream.gcount()));
    }
    if (!stream.eof()) {
        throw InputError("{}: cannot read it: {}", file.string(), std::strerror(errno));
    }
}

class Sha256 {
public:
    Sha256() { EVP_DigestInit(context_.get(), EVP_sha256()); }
    void add(std::string_view bytes) {
        EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
    }
    std::string hex() {
        std::array<unsigned char, 32> digest{};
        EVP_DigestFinal(context_.get(), digest.data(), nullptr);
        return fmt::format("{:02x}", fmt::join(digest, ""));
    }

private:
    std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                     EVP_MD_CTX_free};
};

}  // namespace

std::string read_file(const fs::path& file, std::uintmax_t max_bytes) {
    std::string content;
    read_in_chunks(file, [&](std::string_view chunk) {
        if (content.size() + chunk.size() > max_bytes) {
            throw InputError("{}: larger than the limit of {} bytes for such a file", file.string(),
                             max_bytes);
        }
        content += chunk;
    });
    return content;
}

Draft::Draft(fs::path file) : file_(std::move(file)) {
    static std::atomic<long> count = 0;
    path_ = file_.parent_path() / fmt::format(".looknext-{}-{}.part", getpid(), ++count);
    create_directories(absolute(file_).parent_path());
}

Draft::~Draft() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

bool Draft::names(const fs::path& name) {
    return name.string().starts_with(".looknext-") && name.extension() == ".part";
}

TemporaryFolder::TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "looknext-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void write_file(const fs::path& file, std::string_view content) {
    const Draft draft(file);
    std::ofstream stream(draft.path(), std::ios::binary);
    stream.write(content.data(), std::ssize(content));
    stream.close();
    if (!stream) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
    }
    draft.deliver();
}

void refuse_inputs(const Paths& outputs, const Paths& inputs) {
    const auto identity = [](const fs::path& file) {
        struct stat status{};
        return stat(file.c_str(), &status) == 0
                   ? std::optional(std::pair(status.st_dev, status.st_ino))
                   : std::nullopt;
    };
    std::map<std::pair<dev_t, ino_t>, const fs::path*> existing;
    for (const fs::path& output : outputs) {
        if (const auto own = identity(output)) {
            existing.emplace(*own, &output);
        }
    }
    for (std::size_t i = 0; !existing.empty() && i < inputs.size(); ++i) {
        if (const auto own = identity(inputs[i]); own && existing.contains(*own)) {
            const fs::path& output = *existing[*own];
            throw InputError(
                "{}: this is an input of the command{}, so it is not replaced; choose another "
                "--out",
                output.string(), output == inputs[i] ? "" : " (as " + inputs[i].string() + ")");
        }
    }
}

// Permissions say nothing of quotas, read-only mounts or root, so it tries.
void check_writable(const fs::path& folder) {
    fs::path nearest = absolute(folder / ".");
    for (std::error_code ignored; !exists(symlink_status(nearest, ignored));) {
        nearest = nearest.parent_path();
    }
    std::string probe = nearest / ".looknext-XXXXXX.part";
    const int descriptor = mkstemps(probe.data(), 5);
    if (descriptor < 0) {
        throw InputError("{}: cannot write to this folder: {}",
                         folder.empty() ? "." : folder.string(), std::strerror(errno));
    }
    close(descriptor);
    unlink(probe.c_str());
}

void check_output_file(const fs::path& file, bool force, const Paths& inputs) {
    check_writable(file.parent_path());
    if (!file.has_filename() || is_directory(file)) {
        throw InputError("{}: this is a folder; name a file to write", file.string());
    }
    refuse_inputs({file}, inputs);
    if (exists(symlink_status(file)) && !force) {
        throw InputError("{}: exists already; choose another name, or pass --force to replace it",
                         file.string());
    }
    // Renaming would put a plain file in the place of a device or a pipe.
    if (exists(file) && !is_regular_file(file)) {
        throw InputError("{}: this is no ordinary file; choose another name", file.string());
    }
}

std::string file_name_from(std::string_view text) {
    std::string name;
    for (const char letter : text.substr(0, 60)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
            name += letter;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    if (name.ends_with('-')) {
        name.pop_back();
    }
    return name.empty() ? "untitled" : name;
}

std::string sha256(std::string_view bytes) {
    Sha256 hash;
    hash.add(bytes);
    return hash.hex();
}

std::string file_sha256(const fs::path& file) {
    Sha256 hash;
    read_in_chunks(file, [&](std::string_view chunk) { hash.add(chunk); });
    return hash.hex();
}

}  // namespace looknext

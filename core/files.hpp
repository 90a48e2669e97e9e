#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace looknext {

/// All bytes of a file. A missing file, a folder or more than `max_bytes` is an InputError.
std::string read_file(const std::filesystem::path& file, std::uintmax_t max_bytes = 1UL << 30);

/// A hidden file or folder beside the one that it is to become. It is removed unless it has been
/// delivered.
class Draft {
public:
    explicit Draft(std::filesystem::path file);
    ~Draft();
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// Takes the file's place in one step, so a reader never finds half of it.
    void deliver() const { rename(path_, file_); }

    /// Whether a name is that of a draft, which a killed process may have left.
    static bool names(const std::filesystem::path& name);

private:
    std::filesystem::path file_;
    std::filesystem::path path_;
};

/// An empty folder in the place for temporary files, which is removed with the object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Through a Draft. A full disk is a std::system_error.
void write_file(const std::filesystem::path& file, std::string_view content);

using Paths = std::vector<std::filesystem::path>;

/// An InputError if one of `outputs` is one of `inputs`, by whatever path or link.
void refuse_inputs(const Paths& outputs, const Paths& inputs);
/// An InputError unless files can be made in this folder, or the folder can be made. It makes none.
void check_writable(const std::filesystem::path& folder);
/// Before the work for a file that the user named: an InputError if it is an input, cannot be
/// written, or exists and `force` is not set.
void check_output_file(const std::filesystem::path& file, bool force, const Paths& inputs = {});

/// Letters, digits and dashes that stand for any text.
std::string file_name_from(std::string_view text);

/// The content of a file that is yet to be written, under its path within a folder.
struct NamedFile {
    std::string name;
    std::string content;
};

/// SHA-256 in hexadecimal.
std::string sha256(std::string_view bytes);
std::string file_sha256(const std::filesystem::path& file);

}  // namespace looknext

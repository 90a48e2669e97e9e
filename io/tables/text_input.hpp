#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace looknext {

/// The lines of a text file as UTF-8, in constant memory. zlib unpacks a gzip file, and ICU decodes
/// by the byte-order mark, or else by `encoding`. Lines may end in LF, CRLF or CR.
class TextInput {
public:
    static constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
    /// U+FFFD, which stands where the bytes are not valid in the encoding.
    static constexpr std::string_view undecodable = "\xEF\xBF\xBD";

    explicit TextInput(const std::filesystem::path& file, const std::string& encoding = "UTF-8");
    /// UTF-8 text that was extracted from `file`.
    static TextInput from_text(const std::filesystem::path& file, std::string text);
    TextInput(TextInput&&) noexcept;
    ~TextInput();

    /// Without its line end, and valid until the next call.
    std::optional<std::string_view> next_line();
    /// The text that next_line() will give next: `bytes` of it, unless the file ends earlier.
    std::string_view peek(std::size_t bytes);
    /// The number of the line that was given last, from 1.
    std::size_t line() const { return line_; }
    const std::string& name() const { return name_; }
    /// What messages call it.
    void rename(std::string name) { name_ = std::move(name); }

private:
    struct Decoder;
    TextInput();
    bool refill();

    std::string name_;
    std::unique_ptr<Decoder> decoder_;
    std::string text_;
    std::size_t position_ = 0;
    std::size_t line_ = 0;
};

/// The start of a user's text, short enough for a message.
std::string excerpt(std::string_view text);

}  // namespace looknext

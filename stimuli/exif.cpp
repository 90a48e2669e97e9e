#include "stimuli/exif.hpp"

#include <libexif/exif-data.h>

#include <memory>
#include <string>

namespace looknext {
namespace {

const unsigned char* bytes_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

/// A chunk of PNG is size, name, data and checksum. One of WebP is name, size and padded data.
std::string_view exif_chunk(std::string_view file) {
    const bool is_png = file.starts_with("\x89PNG");
    if (!is_png && !file.starts_with("RIFF")) {
        return {};
    }
    for (std::size_t at = is_png ? 8 : 12; at + 8 <= file.size();) {
        const std::size_t size =
            is_png ? exif_get_long(bytes_of(file) + at, EXIF_BYTE_ORDER_MOTOROLA)
                   : exif_get_long(bytes_of(file) + at + 4, EXIF_BYTE_ORDER_INTEL);
        if (is_png ? file.substr(at + 4, 4) == "eXIf" : file.substr(at, 4) == "EXIF") {
            return file.substr(at + 8, size);
        }
        at += 8 + size + (is_png ? 4 : size % 2);
    }
    return {};
}

}  // namespace

std::optional<int> exif_orientation(std::string_view file) {
    const std::string_view chunk = exif_chunk(file);
    if (chunk.empty()) {
        return std::nullopt;
    }
    const std::string header("Exif\0\0", 6);
    const std::string block = (chunk.starts_with(header) ? "" : header) + std::string(chunk);
    const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
        exif_data_new_from_data(bytes_of(block), block.size()), exif_data_unref);
    const ExifEntry* entry =
        data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->size < 2) {
        return std::nullopt;
    }
    return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace looknext

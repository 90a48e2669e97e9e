#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/image.hpp"

namespace looknext {

/// A user's picture, decoded.
struct Picture {
    int width_px = 0;
    int height_px = 0;
    std::vector<std::uint32_t> argb;  ///< sRGB with straight alpha, top row first
};

/// An InputError unless a picture may have this size.
void check_picture_size(const std::string& name, long width_px, long height_px);

/// A picture file, or pixels in memory that stand in for one.
class PictureInput {
public:
    PictureInput() = default;
    // NOLINTNEXTLINE(google-explicit-constructor): a path may stand wherever a picture is wanted
    PictureInput(std::filesystem::path file) : path_(std::move(file)) {}
    /// load_picture() and scenes find them under path(), for as long as a copy of this lives.
    PictureInput(const std::string& name, Picture pixels);

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    std::shared_ptr<const Picture> pixels_;
};

/// The pixels of the PictureInput with this path, or null for a file.
std::shared_ptr<const Picture> held_picture(const std::filesystem::path& path);

/// Grey, colour, alpha and 16-bit files (PNG, JPEG, TIFF, BMP, GIF, WebP, PNM, TGA), turned as
/// their EXIF data say. An unreadable or oversized file is an InputError. Recently used pictures
/// are kept in memory, for any thread, until their files change. With `cut_out`, a near-uniform
/// backdrop becomes transparent.
std::shared_ptr<const Picture> load_picture(const std::filesystem::path& file,
                                            bool cut_out = false);

struct PictureSize {
    int width_px = 0;
    int height_px = 0;
};
/// It refuses the same files, and remembers far more of them.
PictureSize picture_size(const std::filesystem::path& file);

/// Makes the backdrop of an object's photograph transparent: all that has the colour of the
/// picture's border and is connected to it, and holes of that colour, as in a cup's handle. A
/// picture whose border is transparent or has no one colour stays as it is.
void cut_out_backdrop(Picture& picture);

/// The picture over the background, `width_deg` wide, pixel for pixel.
Image picture_as_image(const Picture& picture, double width_deg, Color background);

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace looknext

#include "stimuli/picture.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#define GDK_PIXBUF_ENABLE_BACKEND  // for the name of a format
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <png.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/memo.hpp"
#include "core/screen.hpp"
#include "stimuli/exif.hpp"
#include "stimuli/raster/file_version.hpp"
#include "stimuli/raster/light.hpp"

namespace looknext {
namespace {

constexpr std::size_t cache_bytes = 24UL << 20;
constexpr std::size_t bytes_per_entry = 512;

template <class Object>
auto owned(Object* object) {
    return std::unique_ptr<Object, void (*)(gpointer)>(object, g_object_unref);
}

std::string take_message(GError*& error) {
    std::string message = error != nullptr ? error->message : "it holds no picture";
    g_clear_error(&error);
    return message;
}

struct Header {
    int width_px = 0;
    int height_px = 0;
    long rows_decoded = 0;

    bool too_large() const {
        return std::max(width_px, height_px) > max_side_px ||
               long{width_px} * height_px > max_pixels;
    }
};

// Called before the pixels get their memory. Asking for a size of zero stops the decoder.
void check_size(GdkPixbufLoader* loader, int width_px, int height_px, Header* header) {
    *header = {width_px, height_px};
    if (header->too_large()) {
        gdk_pixbuf_loader_set_size(loader, 0, 0);
    }
}

void count_rows(GdkPixbufLoader* /*loader*/, int /*x*/, int /*y*/, int /*width*/, int rows,
                Header* header) {
    header->rows_decoded += rows;
}

std::string_view format_name(GdkPixbufLoader* loader) {
    const GdkPixbufFormat* format = gdk_pixbuf_loader_get_format(loader);
    return format != nullptr ? format->name : "";
}

// The decoders that work row by row pad a file that was cut short, and report no error.
bool decodes_by_rows(std::string_view format) {
    return format == "png" || format == "jpeg" || format == "bmp";
}

Picture to_picture(const GdkPixbuf* pixbuf, bool is_premultiplied) {
    Picture picture{gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf)};
    picture.argb.resize(static_cast<std::size_t>(picture.width_px) * picture.height_px);
    const int channels = gdk_pixbuf_get_n_channels(pixbuf);
    auto out = picture.argb.begin();
    for (long y = 0; y < picture.height_px; ++y) {
        const guint8* in = gdk_pixbuf_read_pixels(pixbuf) + y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < picture.width_px; ++x, in += channels) {
            const unsigned alpha = channels == 4 ? in[3] : 0xffU;
            Color color{in[0], in[1], in[2]};
            if (is_premultiplied && alpha > 0 && alpha < 0xff) {
                for (std::uint8_t* value : {&color.r, &color.g, &color.b}) {
                    *value = std::min(0xffU, (*value * 0xffU + alpha / 2) / alpha);
                }
            }
            *out++ = alpha << 24 | to_pixel(color);
        }
    }
    return picture;
}

Picture decode(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    const auto loader = owned(gdk_pixbuf_loader_new());
    Header header;
    g_signal_connect(loader.get(), "size-prepared", G_CALLBACK(check_size), &header);
    g_signal_connect(loader.get(), "area-updated", G_CALLBACK(count_rows), &header);
    GError* error = nullptr;
    // A failed write closes the loader by itself.
    const bool written =
        gdk_pixbuf_loader_write(loader.get(), reinterpret_cast<const guchar*>(bytes.data()),
                                bytes.size(), &error) != 0;
    // Closing pads a JPEG to its height, and only then is a file under 4 kB decoded.
    const long rows_written = header.rows_decoded;
    const bool closed = written && gdk_pixbuf_loader_close(loader.get(), &error) != 0;
    const bool cut_short =
        closed && decodes_by_rows(format_name(loader.get())) &&
        (rows_written > 0 ? rows_written : header.rows_decoded) < header.height_px;
    const std::string cause = take_message(error);
    if (header.too_large()) {
        check_picture_size(file.string(), header.width_px, header.height_px);
    }
    GdkPixbuf* decoded =
        closed && !cut_short ? gdk_pixbuf_loader_get_pixbuf(loader.get()) : nullptr;
    if (decoded == nullptr) {
        throw InputError("{}: not a readable picture (PNG, JPEG, TIFF, BMP, GIF, WebP, PNM): {}",
                         file.string(), cut_short ? "the file is cut short" : cause);
    }
    if (const auto orientation = exif_orientation(bytes)) {
        gdk_pixbuf_set_option(decoded, "orientation", std::to_string(*orientation).c_str());
    }
    const auto upright = owned(gdk_pixbuf_apply_embedded_orientation(decoded));
    if (!upright) {
        throw std::bad_alloc();
    }
    // libtiff multiplies the colours by alpha.
    return to_picture(upright.get(), format_name(loader.get()) == "tiff");
}

// The pixels that stand in for files. No path is used twice, so caches cannot mistake one.
struct HeldPictures {
    std::mutex mutex;
    std::size_t count = 0;
    std::map<std::filesystem::path, std::weak_ptr<const Picture>> by_path;
};

HeldPictures& held_pictures() {
    static HeldPictures held;
    return held;
}

}  // namespace

void check_picture_size(const std::string& name, long width_px, long height_px) {
    if (std::min(width_px, height_px) < 1 || std::max(width_px, height_px) > max_side_px ||
        width_px * height_px > max_pixels) {
        throw InputError("{}: the picture has {}x{} pixels; allowed: {} on a side and {} in all{}",
                         name, width_px, height_px, max_side_px, max_pixels,
                         std::min(width_px, height_px) < 1 ? ", and at least one" : "");
    }
}

std::shared_ptr<const Picture> held_picture(const std::filesystem::path& path) {
    const std::scoped_lock lock(held_pictures().mutex);
    const auto found = held_pictures().by_path.find(path);
    return found != held_pictures().by_path.end() ? found->second.lock() : nullptr;
}

PictureInput::PictureInput(const std::string& name, Picture pixels) {
    check_picture_size(name, pixels.width_px, pixels.height_px);
    if (std::ssize(pixels.argb) != long{pixels.width_px} * pixels.height_px) {
        throw InputError("{}: {} values for {}x{} pixels; allowed: one for each", name,
                         pixels.argb.size(), pixels.width_px, pixels.height_px);
    }
    pixels_ = std::make_shared<const Picture>(std::move(pixels));
    HeldPictures& held = held_pictures();
    const std::scoped_lock lock(held.mutex);
    std::erase_if(held.by_path, [](const auto& entry) { return entry.second.expired(); });
    path_ = fmt::format("/(in memory {})/{}", ++held.count, name);
    held.by_path[path_] = pixels_;
}

std::shared_ptr<const Picture> load_picture(const std::filesystem::path& file, bool cut_out) {
    static const Memo<std::pair<raster::FileVersion, bool>, std::shared_ptr<const Picture>> cache(
        cache_bytes,
        [](const auto& picture) { return bytes_per_entry + picture->argb.size() * sizeof(Pixel); });
    const auto finished = [cut_out](Picture picture) {
        if (cut_out) {
            cut_out_backdrop(picture);
        }
        return std::make_shared<const Picture>(std::move(picture));
    };
    if (const std::shared_ptr<const Picture> held = held_picture(file)) {
        return cut_out ? finished(*held) : held;
    }
    return cache.get({raster::version_of(file), cut_out}, [&] { return finished(decode(file)); });
}

PictureSize picture_size(const std::filesystem::path& file) {
    static const Memo<raster::FileVersion, PictureSize> sizes(100'000);
    const auto measure = [&] {
        const std::shared_ptr<const Picture> picture = load_picture(file);
        return PictureSize{picture->width_px, picture->height_px};
    };
    return held_picture(file) ? measure() : sizes.get(raster::version_of(file), measure);
}

Image picture_as_image(const Picture& picture, double width_deg, Color background) {
    constexpr int side = Image::tile_px;
    const raster::Transfer& transfer = raster::Transfer::tables();
    Image image(picture.width_px, picture.height_px, picture.width_px / width_deg, background);
    Image::Tile tile{};
    Image::Tile ground;
    ground.fill(0xff000000U | to_pixel(background));
    for (int top = 0; top < picture.height_px; top += side) {
        for (int left = 0; left < picture.width_px; left += side) {
            for (int y = 0; y < std::min(side, picture.height_px - top); ++y) {
                const Pixel* row =
                    &picture.argb[std::size_t{1} * (top + y) * picture.width_px + left];
                if (left + side <= picture.width_px) {
                    std::memcpy(&tile[y * side], row, side * sizeof(Pixel));
                } else {
                    std::copy_n(row, picture.width_px - left, &tile[y * side]);
                }
            }
            if (tile == ground) {
                continue;
            }
            const bool is_opaque =
                std::ranges::fold_left(tile, ~Pixel{}, std::bit_and()) >> 24 == 0xff;
            for (int i = 0; !is_opaque && i < Image::tile_area; ++i) {
                if (const std::uint32_t alpha = tile[i] >> 24; alpha != 0xff) {
                    tile[i] = transfer.mix(to_pixel(background), transfer.light(tile[i]),
                                           static_cast<float>(alpha) / 0xff);
                }
            }
            for (Pixel& pixel : tile) {
                pixel &= 0xffffffU;
            }
            image.set_tile(left / side, top / side, tile);
        }
    }
    return image;
}

std::string encode_png(const Image& image) {
    // Each pixel's three bytes take the place of pixels that have been read.
    std::vector<Pixel> rows = image.rows();
    static_assert(sizeof(Color) == 3);
    for (auto* out = reinterpret_cast<std::byte*>(rows.data()); const Pixel pixel : rows) {
        const Color color = to_color(pixel);
        std::memcpy(std::exchange(out, out + sizeof color), &color, sizeof color);
    }
    // Choosing a filter for each row would take three times as long as all the rest.
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(image.width_px()),
                  .height = static_cast<png_uint_32>(image.height_px()),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&png, bytes.get(), &size, 0, rows.data(), 0, nullptr) == 0) {
        throw std::runtime_error(fmt::format("cannot encode a PNG: {}", +png.message));
    }
    return {bytes.get(), size};
}

}  // namespace looknext

#include "python/native/arrays.hpp"

#include <bit>
#include <unordered_map>

#include <opencv2/imgproc.hpp>

#include "data/csv_line.hpp"

namespace looknext::python {
namespace {

/// A Pixel is B, G, R and one more byte.
cv::Mat4b as_mat(std::vector<Pixel>& pixels, int width_px) {
    static_assert(std::endian::native == std::endian::little);
    return {static_cast<int>(std::ssize(pixels) / width_px), width_px,
            reinterpret_cast<cv::Vec4b*>(pixels.data())};
}

Array array_within(const Image& image, cv::Rect box) {
    std::vector<Pixel> pixels = image.rows();
    std::vector<std::uint8_t> bytes(3UZ * box.area());
    cv::cvtColor(as_mat(pixels, image.width_px())(box), cv::Mat(box.size(), CV_8UC3, bytes.data()),
                 cv::COLOR_BGRA2RGB);
    return {std::move(bytes), {box.height, box.width, 3}};
}

}  // namespace

Columns columns_of(const Table& table) {
    Columns columns;
    for (const auto& [name, values] : table.columns()) {
        auto& [_, array, levels] =
            columns.emplace_back(name, Array{{}, {static_cast<long>(table.size())}}, std::nullopt);
        if (const auto* numbers = std::get_if<std::vector<double>>(&values)) {
            for (double& number : array.values.emplace<std::vector<double>>(*numbers)) {
                number = as_written(number, table.precision());
            }
        } else if (const auto* wholes = std::get_if<std::vector<long>>(&values)) {
            array.values = *wholes;
        } else {
            auto& codes = array.values.emplace<std::vector<long>>();
            std::unordered_map<std::string_view, long> known;
            levels.emplace();
            for (const std::string& text : std::get<Names>(values)) {
                const auto [entry, is_new] = known.try_emplace(text, std::ssize(known));
                if (is_new) {
                    levels->push_back(text);
                }
                codes.push_back(entry->second);
            }
        }
    }
    return columns;
}

Array array_of(const Image& image) {
    return array_within(image, {0, 0, image.width_px(), image.height_px()});
}

Array array_of_object(const Image& image) {
    constexpr int rim_px = 4;
    const cv::Rect whole(0, 0, image.width_px(), image.height_px());
    const Pixel ground = to_pixel(image.background());
    // What can go on both sides, so that the object stays at the centre.
    cv::Point spare((whole.width - 1) / 2, (whole.height - 1) / 2);
    for (int tile = 0; tile < std::ssize(image.tile_table()); ++tile) {
        for (int i = 0; image.tile_table()[tile] != ground && i < Image::tile_area; ++i) {
            const int x = tile % image.tile_columns() * Image::tile_px + i % Image::tile_px;
            const int y = tile / image.tile_columns() * Image::tile_px + i / Image::tile_px;
            if (image.at(x, y) != ground) {
                spare = {std::min({spare.x, x, whole.width - 1 - x}),
                         std::min({spare.y, y, whole.height - 1 - y})};
            }
        }
    }
    spare -= cv::Point(rim_px, rim_px);
    return array_within(image, whole & cv::Rect(spare, whole.br() - spare));
}

Picture picture_of(std::span<const std::uint8_t> bytes, int width_px, int channels) {
    Picture picture{width_px, static_cast<int>(std::ssize(bytes) / channels / width_px)};
    picture.argb.resize(bytes.size() / channels);
    const cv::Mat given(picture.height_px, width_px, CV_8UC(channels),
                        const_cast<std::uint8_t*>(bytes.data()));
    cv::cvtColor(given, as_mat(picture.argb, width_px),
                 channels == 1   ? cv::COLOR_GRAY2BGRA
                 : channels == 3 ? cv::COLOR_RGB2BGRA
                                 : cv::COLOR_RGBA2BGRA);
    return picture;
}

}  // namespace looknext::python

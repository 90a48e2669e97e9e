#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include "core/image.hpp"
#include "data/table.hpp"
#include "stimuli/picture.hpp"

/// The library's values in the shapes that NumPy and pandas take.
namespace looknext::python {

/// NumPy shares its memory.
struct Array {
    std::variant<std::vector<std::uint8_t>, std::vector<long>, std::vector<double>> values;
    std::vector<long> shape;
};

/// For each column its name, and its numbers as a file keeps them. A column of text has its
/// distinct values, and the numbers count into those.
using Columns = std::vector<std::tuple<std::string, Array, std::optional<Names>>>;
Columns columns_of(const Table& table);

/// Height x width x RGB.
Array array_of(const Image& image);
/// The same of an object alone on its screen, cut to the object and a rim of background about it.
Array array_of_object(const Image& image);

/// From rows of grey, RGB or RGBA.
Picture picture_of(std::span<const std::uint8_t> bytes, int width_px, int channels);

}  // namespace looknext::python

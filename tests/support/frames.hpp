#pragma once

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "core/color.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

/// Films and pictures as ffmpeg decodes them.
namespace looknext::test {

/// One field of ffprobe's account of a file, such as "stream=width" or "format=duration".
inline std::string probe(const std::filesystem::path& file, const std::string& entry) {
    return std::string(trim(run_process({"ffprobe", "-v", "error", "-show_entries", entry, "-of",
                                         "csv=p=0", "file:" + file.string()})
                                .output));
}

struct Frame {
    int width = 0;
    int height = 0;
    std::string rgb;

    bool is(int x, int y, Color color, int tolerance = 12) const {
        const auto off = [&](int channel, int value) {
            return std::abs(static_cast<unsigned char>(rgb[3 * (y * width + x) + channel]) - value);
        };
        return off(0, color.r) <= tolerance && off(1, color.g) <= tolerance &&
               off(2, color.b) <= tolerance;
    }

    struct Spot {
        int pixels = 0;
        PointPx center;

        double distance_px(PointPx to) const {
            return std::hypot(center.x - to.x, center.y - to.y);
        }
    };
    /// All pixels of about this colour.
    Spot find(Color color, int tolerance = 40) const {
        Spot spot;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                if (is(x, y, color, tolerance)) {
                    spot = {spot.pixels + 1, {spot.center.x + x + 0.5, spot.center.y + y + 0.5}};
                }
            }
        }
        return {spot.pixels, {spot.center.x / spot.pixels, spot.center.y / spot.pixels}};
    }
};

inline std::vector<Frame> decode(const std::filesystem::path& file) {
    const std::vector<std::string> size = split(probe(file, "stream=width,height"), ',');
    const int width = std::stoi(size.at(0));
    const int height = std::stoi(size.at(1));
    const std::string bytes = run_process({"ffmpeg", "-v", "error", "-i", "file:" + file.string(),
                                           "-f", "rawvideo", "-pix_fmt", "rgb24", "-"})
                                  .output;
    std::vector<Frame> frames;
    for (std::size_t at = 0; at < bytes.size(); at += 3UL * width * height) {
        frames.push_back({width, height, bytes.substr(at, 3UL * width * height)});
    }
    return frames;
}

}  // namespace looknext::test

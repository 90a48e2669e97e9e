#include "sim/viewer/paint/frame_sink.hpp"

#include <unistd.h>

#include <stdexcept>

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "sim/viewer/frame/bitmaps.hpp"
#include "stimuli/picture.hpp"

namespace looknext::viewer {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

// A file beside the final one, which is removed unless it has been renamed.
class PartFile {
public:
    PartFile(const fs::path& final_file, std::string_view kind)
        : path_(final_file.parent_path() / fmt::format(".looknext-{}.{}", getpid(), kind)) {}
    ~PartFile() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }
    PartFile(const PartFile&) = delete;
    PartFile& operator=(const PartFile&) = delete;

    const fs::path& path() const { return path_; }
    /// Without its protocol, ffmpeg would read one from a name with a colon.
    std::string for_ffmpeg() const { return "file:" + path_.string(); }

private:
    fs::path path_;
};

// `options` holds no name of a file, so it can be split at its blanks.
Words ffmpeg(const Words& inputs, const std::string& options, const PartFile& output) {
    Words words{"ffmpeg", "-v", "error", "-nostdin", "-y"};
    for (const Words& part : {inputs, split(options, ' '), Words{output.for_ffmpeg()}}) {
        words.insert(words.end(), part.begin(), part.end());
    }
    return words;
}

void check(const ProcessResult& result, const fs::path& file) {
    if (result.status != 0) {
        throw std::runtime_error(
            fmt::format("ffmpeg could not write {}: {}", file.string(), trim(result.errors)));
    }
}

class Encoder : public FrameSink {
public:
    Encoder(fs::path file, SizePx size, double fps, const std::string& options)
        : file_(std::move(file)),
          encoded_(file_, "film"),
          process_(ffmpeg(split(fmt::format("-f rawvideo -pixel_format rgb0 -video_size {}x{} "
                                            "-framerate {} -probesize 32 -i pipe:0",
                                            size.width, size.height, fps),
                                ' '),
                          options, encoded_)) {}

    void add(const Bitmap& frame) override {
        if (!process_.write(
                {reinterpret_cast<const char*>(frame.rgba.data()), frame.rgba.size()})) {
            check(process_.wait(), file_);
            throw std::runtime_error("ffmpeg stopped before the last frame");
        }
    }
    void finish() override {
        check(process_.wait(), file_);
        deliver(encoded_, file_);
    }

private:
    virtual void deliver(const PartFile& encoded, const fs::path& file) const {
        fs::rename(encoded.path(), file);
    }

    fs::path file_;
    PartFile encoded_;
    Process process_;
};

// The palette needs all frames before the first can be written. They wait in a lossless file.
class GifEncoder : public Encoder {
public:
    GifEncoder(const fs::path& file, SizePx size, double fps)
        : Encoder(file, size, fps, "-c:v qtrle -pix_fmt rgb24 -f mov") {}

private:
    void deliver(const PartFile& encoded, const fs::path& file) const override {
        const PartFile palette(file, "palette");
        const PartFile gif(file, "gif");
        check(run_process(ffmpeg({"-i", encoded.for_ffmpeg()},
                                 "-vf palettegen=stats_mode=diff -c:v png -f nut", palette)),
              file);
        check(run_process(ffmpeg({"-i", encoded.for_ffmpeg(), "-i", palette.for_ffmpeg()},
                                 "-lavfi paletteuse=dither=none:diff_mode=rectangle -f gif", gif)),
              file);
        fs::rename(gif.path(), file);
    }
};

class PngFrames : public FrameSink {
public:
    explicit PngFrames(fs::path folder) : folder_(std::move(folder)) {
        fs::create_directories(folder_);
    }
    void add(const Bitmap& frame) override { write_png(next_file(), frame); }
    void finish() override {
        while (fs::remove(next_file())) {
        }
    }

private:
    fs::path next_file() { return folder_ / fmt::format("frame-{:06}.png", ++count_); }

    fs::path folder_;
    long count_ = 0;
};

}  // namespace

// x264's output depends on its number of threads, so that number is fixed. Players guess the
// colour matrix unless the file names it.
std::unique_ptr<FrameSink> mp4_sink(const fs::path& file, SizePx size, double fps) {
    return std::make_unique<Encoder>(
        file, size, fps,
        "-vf scale=out_color_matrix=bt709:flags=area,format=yuv420p -colorspace bt709 "
        "-color_primaries bt709 -color_trc iec61966-2-1 -c:v libx264 -preset superfast -crf 20 "
        "-threads 2 -fflags +bitexact -flags:v +bitexact -movflags +faststart -f mp4");
}

std::unique_ptr<FrameSink> gif_sink(const fs::path& file, SizePx size, double fps) {
    return std::make_unique<GifEncoder>(file, size, fps);
}

std::unique_ptr<FrameSink> png_sink(const fs::path& folder) {
    return std::make_unique<PngFrames>(folder);
}

void write_png(const fs::path& file, const Bitmap& frame) {
    write_file(file, encode_png(to_image(frame)));
}

}  // namespace looknext::viewer

#include "sim/viewer/frame/lettering.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>
#include <tuple>

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <unicode/utf8.h>
#include <opencv2/imgproc.hpp>

#include "core/image.hpp"
#include "core/memo.hpp"

namespace looknext::viewer {
namespace {

struct Glyph {
    cv::Mat1b coverage;
    cv::Point offset;  ///< from the pen on the baseline to the top left corner
    int advance_px = 0;
};

class Font {
public:
    Font() {
        const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(),
                                                                    FcConfigDestroy);
        using Pattern = std::unique_ptr<FcPattern, void (*)(FcPattern*)>;
        const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans")),
                             FcPatternDestroy);
        FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
        FcDefaultSubstitute(wanted.get());
        FcResult result{};
        const Pattern match(FcFontMatch(config.get(), wanted.get(), &result), FcPatternDestroy);
        FcChar8* file = nullptr;
        if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch ||
            FT_Init_FreeType(&library_) != 0 ||
            FT_New_Face(library_, reinterpret_cast<const char*>(file), 0, &face_) != 0) {
            throw std::runtime_error("no font was found; install the package fonts-dejavu-core");
        }
    }
    ~Font() { FT_Done_FreeType(library_); }
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    Glyph glyph(UChar32 character, int size_px) {
        return glyphs_.get({character, size_px}, [&] {
            const std::scoped_lock lock(mutex_);
            FT_Set_Pixel_Sizes(face_, 0, size_px);
            if (FT_Load_Char(face_, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0) {
                return Glyph{};
            }
            const FT_GlyphSlotRec& slot = *face_->glyph;
            const cv::Mat1b borrowed(static_cast<int>(slot.bitmap.rows),
                                     static_cast<int>(slot.bitmap.width), slot.bitmap.buffer,
                                     slot.bitmap.pitch);
            return Glyph{borrowed.clone(),
                         {slot.bitmap_left, -slot.bitmap_top},
                         static_cast<int>((slot.advance.x + 32) / 64)};
        });
    }

private:
    std::mutex mutex_;
    FT_Library library_ = nullptr;
    FT_Face face_ = nullptr;
    Memo<std::pair<UChar32, int>, Glyph> glyphs_{4096};
};

struct GlyphRun {
    std::vector<Glyph> glyphs;
    int width_px = 0;

    void add(Glyph glyph) {
        width_px += glyph.advance_px;
        glyphs.push_back(std::move(glyph));
    }
};

GlyphRun lay_out(std::string_view text, int size_px, int max_width_px) {
    static Font font;
    GlyphRun run;
    for (std::size_t at = 0; at < text.size() && run.width_px <= max_width_px;) {
        UChar32 character = 0;
        U8_NEXT_OR_FFFD(text.data(), at, text.size(), character);
        run.add(font.glyph(std::max<UChar32>(character, ' '), size_px));
    }
    if (run.width_px > max_width_px) {
        const Glyph ellipsis = font.glyph(U'…', size_px);
        while (!run.glyphs.empty() && run.width_px + ellipsis.advance_px > max_width_px) {
            run.width_px -= run.glyphs.back().advance_px;
            run.glyphs.pop_back();
        }
        run.add(ellipsis);
    }
    return run;
}

int edge_px(int size_px) {
    return 1 + size_px / 20;
}

Bitmap rasterize(std::string_view text, const TextStyle& style) {
    const GlyphRun run = lay_out(text, style.size_px, style.max_width_px);
    const int edge = edge_px(style.size_px);
    cv::Mat1b face(style.size_px * 3 / 2, run.width_px + 2 * edge, std::uint8_t{0});
    // Capitals and digits are 0.73 em tall, and their middle is the middle of the bitmap.
    cv::Point pen(edge, (face.rows + style.size_px * 73 / 100 + 1) / 2);
    for (const Glyph& glyph : run.glyphs) {
        const cv::Rect whole(pen + glyph.offset, glyph.coverage.size());
        if (const cv::Rect part = whole & cv::Rect({}, face.size()); !part.empty()) {
            face(part) += glyph.coverage(part - whole.tl());
        }
        pen.x += glyph.advance_px;
    }
    cv::Mat1b halo;
    cv::dilate(face, halo,
               cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * edge + 1, 2 * edge + 1}));
    Bitmap bitmap{{face.cols, face.rows}, std::vector<std::uint8_t>(4 * face.total()), false};
    for (std::size_t i = 0; i < face.total(); ++i) {
        const int alpha = face.data[i] + (255 - face.data[i]) * halo.data[i] / 300;
        const auto lit = [&](int value) {
            return static_cast<std::uint8_t>(value * face.data[i] / std::max(alpha, 1));
        };
        const std::array pixel{lit(style.color.r), lit(style.color.g), lit(style.color.b),
                               static_cast<std::uint8_t>(alpha)};
        std::ranges::copy(pixel, &bitmap.rgba[4 * i]);
    }
    return bitmap;
}

}  // namespace

Stamp lettering(std::string_view text, PointPx anchor, const TextStyle& style) {
    using Key = std::tuple<std::string, int, Pixel, int>;
    static const Memo<Key, std::shared_ptr<const Bitmap>> lines(512);
    const auto bitmap =
        lines.get({std::string(text), style.size_px, to_pixel(style.color), style.max_width_px},
                  [&] { return std::make_shared<const Bitmap>(rasterize(text, style)); });
    const auto whole = [](double px) {
        return static_cast<int>(std::lround(std::clamp(px, -1e6, 1e6)));
    };
    return {bitmap, whole(anchor.x - style.align * bitmap->size.width),
            whole(anchor.y - bitmap->size.height / 2.0)};
}

}  // namespace looknext::viewer

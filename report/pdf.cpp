#include "report/pdf.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <cairo-pdf.h>
#include <librsvg/rsvg.h>

namespace looknext {
namespace {

template <class Object, auto release>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { release(object); })>;

cairo_status_t append(void* text, const unsigned char* bytes, unsigned count) {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), count);
    return CAIRO_STATUS_SUCCESS;
}

}  // namespace

std::string pdf_of(std::string_view svg, double width_mm, double height_mm) {
    constexpr double points_per_mm = 72 / 25.4;
    const RsvgRectangle page{0, 0, points_per_mm * width_mm, points_per_mm * height_mm};
    const Owned<char, g_free> text(g_utf8_make_valid(svg.data(), std::ssize(svg)));
    GError* fault = nullptr;
    const Owned<RsvgHandle, g_object_unref> document(rsvg_handle_new_from_data(
        reinterpret_cast<const guint8*>(text.get()), std::strlen(text.get()), &fault));
    std::string pdf;
    const Owned<cairo_surface_t, cairo_surface_destroy> surface(
        cairo_pdf_surface_create_for_stream(append, &pdf, page.width, page.height));
    cairo_pdf_surface_restrict_to_version(surface.get(), CAIRO_PDF_VERSION_1_4);
    const Owned<cairo_t, cairo_destroy> canvas(cairo_create(surface.get()));
    if (!document || !rsvg_handle_render_document(document.get(), canvas.get(), &page, &fault)) {
        const Owned<GError, g_error_free> error(fault);
        throw std::runtime_error(std::string("a figure could not be made a PDF: ") +
                                 error->message);
    }
    cairo_surface_finish(surface.get());
    // Blanks keep the offsets of the file's index right.
    if (const std::size_t date = pdf.rfind("/CreationDate ("); date != std::string::npos) {
        std::fill_n(&pdf[date], pdf.find(')', date) + 1 - date, ' ');
    }
    return pdf;
}

}  // namespace looknext

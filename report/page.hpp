#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "report/figure.hpp"
#include "report/table_text.hpp"

namespace looknext {

std::string base64(std::string_view bytes);

/// A self-contained HTML report. All arguments are plain text, except an SVG document.
class Page {
public:
    explicit Page(std::string_view title);

    /// Stands out at the top, as the mark of simulated data does.
    void banner(std::string_view text);
    void heading(std::string_view text);
    void subheading(std::string_view text);
    /// Each line becomes one.
    void paragraph(std::string_view text);
    /// Paragraphs in which the symbols of statistics are set as the APA asks.
    void results(std::string_view text);
    /// The same in larger type, beside the figure that follows.
    void finding(std::string_view text);
    void warning(std::string_view text);
    void table(const Table& table, std::string_view caption = "");
    /// What follows stands beside the column before, if there is room. A heading ends the columns.
    void column();
    /// Figures that follow each other share rows. `name` goes into the file's name, and each of
    /// `caption` is a paragraph.
    void figure(std::string_view name, Figure figure, const Names& caption = {});
    void figure(std::string_view name, Plot plot, const Names& caption = {});
    /// It states no width or height. Its viewBox starts at 0 0, and counts px_per_mm.
    void figure(std::string_view name, std::string svg, const Names& caption, Table numbers = {});
    void video(std::string_view mp4);

    /// Appends each figure as figures/NN-name.svg, .pdf and .csv, and last report.html, which lists
    /// the SHA-256 of the tables and figures.
    void add_files(std::vector<NamedFile>& files) const;

private:
    enum class Group { none, figures, columns };
    struct Placed {
        std::string stem;
        std::string svg;  // empty for the next of figures_
        Table numbers;
        std::size_t place_in_html;
    };
    std::string_view closing() const;
    void enter(Group group);
    void add_text(std::string_view html);

    std::string html_;
    Group group_ = Group::none;
    std::vector<Placed> placed_;
    std::vector<Figure> figures_;
};

}  // namespace looknext

#include "report/page.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/parallel.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "data/csv_line.hpp"
#include "report/pdf.hpp"

namespace looknext {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 1900px; margin: 1.5em auto; padding: 0 clamp(.8em, 2.5vw, 2.5em) }
h1 { line-height: 1.2; margin: 0 0 .4em; overflow-wrap: anywhere }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ddd }
h2, h3, h2 + p, caption { break-after: avoid }
p { max-width: 62em; overflow-wrap: anywhere }
sub, sup { line-height: 0 }
.banner { display: inline-block; margin: 0; padding: .3em .8em; border-radius: 4px;
          background: #0072b2; color: white; font-weight: 600; print-color-adjust: exact }
.warning { padding: .5em .9em; border-left: 4px solid #d55e00; background: #fdf3ec;
           white-space: pre-line }
.finding { font-size: 17px }
.finding + figure:not(.wide) svg, figure:only-child:not(.wide) svg { max-width: 500px }
.finding h2 { margin-top: 0 }
.table { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding: 0 .7em .2em }
th, td { padding: .2em .7em; text-align: left; white-space: nowrap }
th { border-bottom: 1.5px solid #333 }
tr:nth-child(even) { background: #f5f6f7 }
.figures { display: grid; grid-template-columns: repeat(var(--columns, 1), minmax(0, 1fr));
           gap: 1.2em 2em; margin: 1.2em 0 }
.columns { display: flex; flex-wrap: wrap; gap: 0 2.5em }
.columns > div { min-width: 0 }
.columns p { max-width: 41em }
figure { margin: 0; break-inside: avoid }
figure svg { display: block; width: 100%; height: auto }
video { display: block; max-width: 100% }
figcaption p { margin: .25em 0; font-size: 13px; line-height: 1.35; color: #444 }
@media screen and (min-width: 680px) {
  .figures { --columns: 2 }
  .wide, .finding, .finding + figure, figure:only-child { grid-column: span 2 }
}
@media screen and (min-width: 1240px) { .figures { --columns: 4 } }
@page { margin: 15mm }
@media print {
  body { font-size: 9.5pt; margin: 0; padding: 0 }
  .finding { font-size: 11pt }
  .figures { --columns: 2; gap: 4mm }
  .wide, .finding { grid-column: span 2 }
  .columns { display: block }
  .columns p { max-width: none }
  .table { overflow: visible; break-inside: avoid }
  table, figcaption p { font-size: 7.5pt }
  th, td { white-space: normal; padding: .1em .4em }
  th { overflow-wrap: anywhere }
  .clip { display: none }
}
)";

std::string paragraphs(std::string_view text) {
    std::string html;
    while (!text.empty()) {
        const std::string_view part = text.substr(0, text.find('\n'));
        html += fmt::format("<p>{}</p>\n", xml_escaped(part));
        text = trim(text.substr(part.size()));
    }
    return html;
}

std::string with_symbols(std::string html) {
    for (const auto& [plain, marked] : {std::pair(", F(", ", <i>F</i>("),
                                        {", p &lt; ", ", <i>p</i>&nbsp;&lt;&nbsp;"},
                                        {", p = ", ", <i>p</i>&nbsp;=&nbsp;"},
                                        {"(M = ", "(<i>M</i>&nbsp;=&nbsp;"},
                                        {"ηp² = ", "η<sub>p</sub><sup>2</sup>&nbsp;=&nbsp;"}}) {
        boost::replace_all(html, plain, marked);
    }
    return html;
}

// Letters of any script, digits, decimal points and minus signs stay. A long name loses its middle,
// as names tend to differ at their ends.
std::string stem_of(std::string_view name) {
    constexpr std::size_t half = 45;
    const auto is_word = [&](std::size_t i) {
        const auto byte = static_cast<unsigned char>(i < name.size() ? name[i] : ' ');
        return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
    };
    std::string stem;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool before_digit = i + 1 < name.size() && name[i + 1] >= '0' && name[i + 1] <= '9';
        if (is_word(i) || (name[i] == '.' && before_digit)) {
            stem += name[i];
        } else if (name[i] == '-' && before_digit && !is_word(i - 1)) {
            stem += "minus";
        } else if (!stem.empty() && stem.back() != '-') {
            stem += '-';
        }
    }
    if (stem.size() > 2 * half + 4) {
        const auto letter_start = [&](std::size_t at) {
            while (at > 0 && (stem[at] & 0xC0) == 0x80) {
                --at;
            }
            return at;
        };
        stem = stem.substr(0, letter_start(half)) + '~' +
               stem.substr(letter_start(stem.size() - half));
    }
    stem.erase(stem.find_last_not_of('-') + 1);
    return stem.empty() ? "untitled" : stem;
}

// The two numbers after the opening of the viewBox.
std::pair<double, double> size_mm_of(std::string_view svg) {
    constexpr std::string_view opening = "viewBox=\"0 0 ";
    svg.remove_prefix(svg.find(opening) + opening.size());
    const Names sides = split(svg.substr(0, svg.find('"')), ' ');
    return {parse_number(sides.at(0)).value() / px_per_mm,
            parse_number(sides.at(1)).value() / px_per_mm};
}

}  // namespace

std::string base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                    reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

Page::Page(std::string_view title)
    : html_(fmt::format("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width\">\n"
                        "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
                        xml_escaped(title), style)) {}

std::string_view Page::closing() const {
    return group_ == Group::figures ? "</div>\n" : group_ == Group::columns ? "</div></div>\n" : "";
}

void Page::enter(Group group) {
    if (group_ != group) {
        html_ += closing();
        html_ += group == Group::figures   ? "<div class=\"figures\">\n"
                 : group == Group::columns ? "<div class=\"columns\"><div>\n"
                                           : "";
        group_ = group;
    }
}

void Page::add_text(std::string_view html) {
    if (group_ == Group::figures) {
        enter(Group::none);
    }
    html_ += html;
}

void Page::banner(std::string_view text) {
    add_text(fmt::format("<p class=\"banner\">{}</p>\n", xml_escaped(text)));
}

void Page::heading(std::string_view text) {
    enter(Group::none);
    html_ += fmt::format("<h2>{}</h2>\n", xml_escaped(text));
}

void Page::subheading(std::string_view text) {
    enter(Group::none);
    html_ += fmt::format("<h3>{}</h3>\n", xml_escaped(text));
}

void Page::paragraph(std::string_view text) {
    add_text(paragraphs(text));
}

void Page::results(std::string_view text) {
    add_text(with_symbols(paragraphs(text)));
}

void Page::finding(std::string_view text) {
    enter(Group::figures);
    html_ +=
        "<div class=\"finding\"><h2>Finding</h2>\n" + with_symbols(paragraphs(text)) + "</div>\n";
}

void Page::warning(std::string_view text) {
    add_text(fmt::format("<p class=\"warning\">{}</p>\n", xml_escaped(text)));
}

void Page::table(const Table& table, std::string_view caption) {
    const std::vector<Names> rows = lines_of(table);
    add_text("<div class=\"table\"><table>\n");
    html_ += caption.empty() ? "" : fmt::format("<caption>{}</caption>\n", xml_escaped(caption));
    for (const auto& row : rows) {
        html_ += "<tr>";
        for (const std::string& cell : row) {
            html_ +=
                fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", xml_escaped(cell));
        }
        html_ += "</tr>\n";
    }
    html_ += "</table></div>\n";
}

void Page::column() {
    html_ += group_ == Group::columns ? "</div><div>\n" : "";
    enter(Group::columns);
}

void Page::figure(std::string_view name, Figure figure, const Names& caption) {
    this->figure(name, std::string(), caption, numbers_of(figure));
    figures_.push_back(std::move(figure));
}

void Page::figure(std::string_view name, Plot plot, const Names& caption) {
    figure(name, figure_of(std::move(plot)), caption);
}

void Page::figure(std::string_view name, std::string svg, const Names& caption, Table numbers) {
    enter(Group::figures);
    const std::size_t number = placed_.size() + 1;
    placed_.push_back(
        {fmt::format("figures/{}{:02}-{}", number > 99 ? "99-" : "", number, stem_of(name)),
         std::move(svg), std::move(numbers), html_.size()});
    html_ += "<figcaption>";
    for (const std::string& part : caption) {
        html_ += paragraphs(part);
    }
    html_ += "</figcaption></figure>\n";
}

void Page::video(std::string_view mp4) {
    enter(Group::none);
    html_ += fmt::format(
        "<div class=\"clip\"><h2>Clip</h2>\n"
        "<video controls loop muted src=\"data:video/mp4;base64,{}\"></video></div>\n",
        base64(mp4));
}

void Page::add_files(std::vector<NamedFile>& files) const {
    const Names drawn = draw_figures(figures_);
    std::string html;
    std::size_t copied = 0;
    auto next_drawn = drawn.begin();
    std::vector<std::size_t> pdf_places;
    for (const Placed& figure : placed_) {
        std::string svg = figure.svg.empty() ? *next_drawn++ : figure.svg;
        const auto [width_mm, height_mm] = size_mm_of(svg);
        const std::size_t start = svg.find("<svg");
        svg.insert(start + 4, fmt::format(R"( width="{}mm" height="{}mm")", width_mm, height_mm));
        html.append(html_, copied, figure.place_in_html - copied);
        html += width_mm > 1.5 * one_column_mm ? "<figure class=\"wide\">" : "<figure>";
        html.append(svg, start);
        copied = figure.place_in_html;
        pdf_places.push_back(files.size());
        files.push_back({figure.stem + ".pdf"});
        files.push_back({figure.stem + ".svg", std::move(svg)});
        if (!figure.numbers.columns().empty()) {
            files.push_back({figure.stem + ".csv", csv_text(figure.numbers)});
        }
    }
    for_each_index(pdf_places.size(), [&](std::size_t i) {
        const std::string& svg = files[pdf_places[i] + 1].content;
        const auto [width_mm, height_mm] = size_mm_of(svg);
        files[pdf_places[i]].content = pdf_of(svg, width_mm, height_mm);
    });
    html.append(html_, copied);
    html += closing();
    html += fmt::format(
        "<hr>\n<p>Made by looknext {}. The folder figures has each figure as SVG and PDF, with its "
        "numbers as CSV.</p>\n<!--\n",
        product_version());
    for (const NamedFile& file : files) {
        // A description holds paths, on which the page must not depend.
        if (!file.name.ends_with(".json")) {
            html += fmt::format("{} {}\n", sha256(file.content), file.name);
        }
    }
    files.push_back({"report.html", html + "-->\n</body>\n</html>\n"});
}

}  // namespace looknext

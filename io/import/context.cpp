#include "io/import/context.hpp"

#include <algorithm>
#include <span>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

bool has_scale(const Geometry& geometry) {
    return geometry.pixels_per_degree || geometry.physical;
}

Geometry geometry_of(const Screen& screen) {
    return {Geometry::Pixels{screen.width_px(), screen.height_px()}, screen.pixels_per_degree(),
            screen.physical()};
}

/// `first`, with what it lacks from `second`.
Geometry completed(const Geometry& first, const Geometry& second) {
    Geometry whole = has_scale(first) ? first : second;
    whole.pixels = first.pixels ? first.pixels : second.pixels;
    return whole;
}

}  // namespace

void Tally::add(std::string_view what, std::size_t count) {
    for (auto& [name, total] : counts_) {
        if (name == what) {
            total += count;
            return;
        }
    }
    if (count > 0) {
        counts_.emplace_back(what, count);
    }
}

std::size_t Tally::of(std::string_view what) const {
    const auto found =
        std::ranges::find_if(counts_, [&](const auto& entry) { return entry.first == what; });
    return found == counts_.end() ? 0 : found->second;
}

std::string Tally::text() const {
    std::string text;
    for (const auto& [name, total] : counts_) {
        text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", name, total);
    }
    return text;
}

ImportContext::ImportContext(const ImportOptions& given, Sink sink)
    : options(given), add(std::move(sink)) {
    for (const std::string& text : options.message_patterns) {
        message_patterns.emplace_back(text, "--message-pattern");
    }
}

const Screen& ImportContext::screen(std::string_view file, const Geometry& stated) {
    const Screen* designed = options.experiment ? &options.experiment->info.screen : nullptr;
    const Geometry given = designed != nullptr ? completed(options.geometry, geometry_of(*designed))
                                               : options.geometry;
    const Geometry whole = completed(given, stated);
    if (!whole.pixels || !has_scale(whole)) {
        throw InputError(
            "{}: positions are in pixels, and the file does not state the screen's geometry; pass "
            "{}{}{}",
            file, whole.pixels ? "" : "--pixels WIDTHxHEIGHT",
            whole.pixels || has_scale(whole) ? "" : ", with ",
            has_scale(whole) ? "" : "--pixels-per-degree, or --width-cm and --distance-cm");
    }
    const auto [width, height] = *whole.pixels;
    if (stated.pixels && stated.pixels != whole.pixels) {
        const std::string conflict =
            fmt::format("{}: the file states a screen of {}x{} pixels, but {} says {}x{}", file,
                        stated.pixels->width, stated.pixels->height,
                        options.geometry.pixels ? "--pixels" : "the experiment", width, height);
        if (!options.geometry.pixels) {
            throw InputError("{}; change the experiment with --set, or pass --pixels", conflict);
        }
        note(conflict + ", which is used");
    }
    const Color background = designed != nullptr ? designed->background() : Color{};
    const Screen found = whole.physical
                             ? Screen(width, height, *whole.physical, background)
                             : Screen(width, height, *whole.pixels_per_degree, background);
    if (!(found.pixels_per_degree() >= 0.1 && found.pixels_per_degree() <= 10000)) {
        throw InputError(
            "{}: the screen's geometry gives {:g} pixels per degree; allowed: 0.1 to 10000", file,
            found.pixels_per_degree());
    }
    if (screen_ && *screen_ != found) {
        throw InputError(
            "{}: this screen ({}x{} pixels, {:.4g} per degree) differs from the one before ({}x{}, "
            "{:.4g}); import each set-up on its own",
            file, width, height, found.pixels_per_degree(), screen_->width_px(),
            screen_->height_px(), screen_->pixels_per_degree());
    }
    screen_ = found;
    return *screen_;
}

std::optional<Screen> ImportContext::screen_if_known() {
    if (!screen_ &&
        (options.experiment || options.geometry.pixels || has_scale(options.geometry))) {
        screen(options.files.at(0).string());
    }
    return screen_;
}

std::string ImportContext::subject_of(const std::filesystem::path& file) const {
    if (!options.subject.empty()) {
        return options.subject;
    }
    return (file.extension() == ".gz" ? file.stem() : file).stem().string();
}

std::string_view ImportContext::column_for(std::string_view name) const {
    for (const ColumnMapping& mapping : options.mappings) {
        if (same_name(mapping.name, name)) {
            return mapping.column;
        }
    }
    return name;
}

// Several values for one column are alternatives.
bool ImportContext::keeps(std::string_view column, std::string_view value) {
    bool is_listed = false;
    bool is_barred = false;
    bool has_list = false;
    for (const RowFilter& filter : options.filters) {
        if (same_name(filter.column, column)) {
            const bool matches =
                filter.exact ? filter.value == value : same_level(filter.value, value);
            if (matches) {
                matched_[&filter - options.filters.data()].add(std::string(value), source);
            }
            is_barred = is_barred || (filter.negated && matches);
            has_list = has_list || !filter.negated;
            is_listed = is_listed || matches;
        }
    }
    return !is_barred && (is_listed || !has_list);
}

std::vector<RowFilter> ImportContext::settled_filters() const {
    std::vector<RowFilter> filters = options.filters;
    for (std::size_t i = 0; i < filters.size(); ++i) {
        if (const std::set<std::string> levels = matched_[i].levels(); levels.size() > 1) {
            LevelSet(Levels(levels.begin(), levels.end()))
                .find(filters[i].value, "--where " + filters[i].column);
            filters[i].exact = true;
        }
    }
    return filters;
}

void ImportContext::drop(std::string_view what, std::string first_note) {
    if (dropped.of(what) == 0) {
        note(std::move(first_note));
    }
    dropped.add(what);
}

void ImportContext::pass_over_columns(const Names& columns) {
    Names fresh;
    std::ranges::copy_if(columns, std::back_inserter(fresh), [&](const std::string& name) {
        return passed_columns_.insert(name).second;
    });
    dropped.add("columns that were passed over", fresh.size());
    if (!fresh.empty()) {
        constexpr std::size_t most_named = 8;
        note(fmt::format("these columns were passed over: {}{}",
                         join(std::span(fresh).first(std::min(fresh.size(), most_named)), ", "),
                         fresh.size() > most_named ? ", ..." : ""));
    }
}

void ImportContext::note(std::string text) {
    constexpr std::size_t most_notes = 40;
    if (notes_.size() > most_notes || holds(notes_, text)) {
        return;
    }
    notes_.push_back(notes_.size() < most_notes ? std::move(text) : "further notes are left out");
}

void ImportContext::note(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        note(text);
    }
}

Geometry::Pixels stated_pixels(std::string_view file, double width, double height) {
    if (!(width >= 1 && width <= max_side_px && height >= 1 && height <= max_side_px) ||
        width * height > max_pixels) {
        throw InputError("{}: a screen of {:g}x{:g} pixels; allowed: 1 to {} a side, {} in all",
                         file, width, height, max_side_px, max_pixels);
    }
    return {static_cast<int>(std::lround(width)), static_cast<int>(std::lround(height))};
}

}  // namespace looknext

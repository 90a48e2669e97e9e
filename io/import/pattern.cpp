#include "io/import/pattern.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

std::string with_single_blanks(std::string_view text) {
    std::string single;
    std::ranges::unique_copy(text, std::back_inserter(single),
                             [](char a, char b) { return a == ' ' && b == ' '; });
    return single;
}

}  // namespace

Pattern::Pattern(std::string_view text, std::string_view option) : text_(text) {
    const auto fail = [&] {
        return InputError(
            "{} '{}': allowed: text with names in braces, and text between each two, as in 'cue "
            "{{side}} {{soa}}'",
            option, text_);
    };
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const std::size_t close = text.find_first_of("{}", open + 1);
        if (close == std::string_view::npos || text[close] == '{' ||
            (open == 0 && !names_.empty())) {
            throw fail();
        }
        literals_.push_back(lower_case(with_single_blanks(text.substr(0, open))));
        names_.emplace_back(trim(text.substr(open + 1, close - open - 1)));
        text.remove_prefix(close + 1);
    }
    literals_.push_back(lower_case(with_single_blanks(text)));
    if (std::ranges::all_of(names_, &std::string::empty)) {
        throw fail();
    }
}

// A value runs to the next piece of the pattern's text. `{}` takes one and keeps none.
Pattern::Values Pattern::at_start_of(std::string_view text, std::string_view folded,
                                     bool last_takes_rest) const {
    if (!folded.starts_with(literals_[0])) {
        return {};
    }
    Values values;
    std::size_t at = literals_[0].size();
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const std::string& next = literals_[i + 1];
        const std::size_t end = !next.empty()     ? folded.find(next, at + 1)
                                : last_takes_rest ? text.size()
                                                  : std::min(text.size(), text.find(' ', at));
        if (end == std::string_view::npos || end <= at) {
            return {};
        }
        if (!names_[i].empty()) {
            values.push_back({names_[i], std::string(trim(text.substr(at, end - at)))});
        }
        at = end + next.size();
    }
    return values;
}

Pattern::Values Pattern::of_message(std::string_view message) {
    const std::string text = with_single_blanks(message);
    const std::string folded = lower_case(text);
    const std::size_t first =
        folded.starts_with(literals_[0]) ? 0 : folded.find(' ' + literals_[0]) + 1;
    Values values = at_start_of(std::string_view(text).substr(first),
                                std::string_view(folded).substr(first), false);
    has_matched = has_matched || !values.empty();
    return values;
}

Pattern::Values Pattern::of_file(const std::filesystem::path& file) const {
    std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
    path = path.has_filename() ? path : path.parent_path();
    std::filesystem::path name = path.filename();
    if (!literals_.back().contains('.')) {
        name = (name.extension() == ".gz" ? name.stem() : name).stem();
    }
    for (long folders = std::ranges::count(text_, '/'); folders > 0; --folders) {
        path = path.parent_path();
        name = path.filename() / name;
    }
    const std::string text = with_single_blanks(name.string());
    Values values = at_start_of(text, lower_case(text), true);
    if (values.empty()) {
        throw InputError("{}: '{}' does not fit --file-pattern '{}'", file.string(), text, text_);
    }
    return values;
}

void set_variables(const Pattern::Values& values, RecordedTrial& trial) {
    for (const auto& [name, value] : values) {
        if (same_name(name, "subject")) {
            trial.subject = value;
        } else if (same_name(name, "trial")) {
            trial.label = value;
        } else {
            trial.variables.set(name, value);
        }
    }
}

}  // namespace looknext

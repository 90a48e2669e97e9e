#include "io/import/recorded_trial.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/tables/row_reader.hpp"

namespace looknext {
namespace {

auto is_named(std::string_view name) {
    return [name](const RecordedVariables::Entry& entry) { return same_name(entry.name, name); };
}

}  // namespace

const std::string* RecordedVariables::find(std::string_view name) const {
    const auto found = std::ranges::find_if(entries_, is_named(name));
    return found == entries_.end() ? nullptr : &found->value;
}

void RecordedVariables::set(std::string_view name, std::string value) {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found != entries_.end()) {
        found->value = std::move(value);
    } else if (entries_.size() < RowReader::max_columns) {
        append(std::string(name), std::move(value));
    } else {
        throw InputError("a trial has more than the limit of {} variables", RowReader::max_columns);
    }
}

std::optional<std::string> RecordedVariables::take(std::string_view name) {
    const auto found = std::ranges::find_if(entries_, is_named(name));
    if (found == entries_.end()) {
        return std::nullopt;
    }
    std::string value = std::move(found->value);
    entries_.erase(found);
    return value;
}

std::vector<std::string> RecordedVariables::names() const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
        names.push_back(entry.name);
    }
    return names;
}

std::optional<int> parse_ordinal(std::string_view text) {
    const double number = parse_number(text).value_or(0);
    if (number < 1 || number > 1e9 || number != std::floor(number)) {
        return std::nullopt;
    }
    return static_cast<int>(number);
}

std::optional<bool> parse_truth(std::string_view text) {
    const std::string key = level_key(text);
    return key == "0" || key == "1" ? std::optional(key == "1") : std::nullopt;
}

}  // namespace looknext

#include "cli/options/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace looknext::cli {

std::vector<std::string> Arguments::all(std::string_view option) const {
    const auto found = options_.find(option);
    return found == options_.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> Arguments::list(std::string_view option) const {
    std::vector<std::string> items = comma_list(join(all(option), ","));
    std::erase(items, "");
    return items;
}

std::vector<long> Arguments::integers(std::string_view option, long least, long most) const {
    std::vector<long> numbers;
    for (const std::string& item : comma_list(text(option))) {
        numbers.push_back(
            Arguments({}, {{std::string(option), {item}}}).integer(option, least, most));
    }
    return numbers;
}

std::vector<Assignment> Arguments::assignments(std::string_view option) const {
    std::vector<Assignment> parsed;
    for (const std::string& typed : all(option)) {
        const std::optional<Assignment> assignment = parse_assignment(typed);
        if (!assignment) {
            const auto known = std::ranges::find(declared_, option, &Option::name);
            throw InputError("--{} {}: must have the form {}", option, typed,
                             known != declared_.end() ? known->value : "KEY=VALUE");
        }
        parsed.push_back(*assignment);
    }
    return parsed;
}

const std::string& Arguments::text(std::string_view option) const {
    const auto found = options_.find(option);
    if (found == options_.end()) {
        throw InputError("--{} is needed", option);
    }
    return found->second.back();
}

std::string Arguments::text_or(std::string_view option, std::string_view fallback) const {
    return has(option) ? text(option) : std::string(fallback);
}

double Arguments::number(std::string_view option, double least, double most) const {
    const std::optional<double> value = parse_number(text(option));
    if (!value || *value < least || *value > most) {
        throw InputError("--{} {}: allowed: a number from {} to {}", option, text(option), least,
                         most);
    }
    return *value;
}

double Arguments::number_or(std::string_view option, double least, double most,
                            double fallback) const {
    return has(option) ? number(option, least, most) : fallback;
}

long Arguments::integer(std::string_view option, long least, long most) const {
    const std::optional<double> value = parse_number(text(option));
    if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
        *value > static_cast<double>(most)) {
        throw InputError("--{} {}: allowed: a whole number from {} to {}", option, text(option),
                         least, most);
    }
    return static_cast<long>(*value);
}

long Arguments::integer_or(std::string_view option, long least, long most, long fallback) const {
    return has(option) ? integer(option, least, most) : fallback;
}

Paths Arguments::with_named_files(Paths files, std::string_view but_for) const {
    files.insert(files.end(), operands_.begin(), operands_.end());
    for (const auto& [option, values] : options_) {
        for (const std::string& value : option != but_for ? values : std::vector<std::string>{}) {
            files.insert(files.end(),
                         {value, parse_assignment(value).value_or(Assignment{}).value});
        }
    }
    return files;
}

Output Arguments::output(Output::Kind kind, const Paths& inputs) const {
    Output place{kind, text_or("out", ""), has("force"), with_named_files(inputs)};
    place.check();
    return place;
}

std::filesystem::path Arguments::output_file(const Paths& inputs) const {
    std::filesystem::path file = text_or("out", "");
    if (file.empty()) {
        check_writable("results");
    } else {
        check_output_file(file, has("force"), with_named_files(inputs));
    }
    return file;
}

void Arguments::check_further_output(std::string_view option,
                                     const std::filesystem::path& file) const {
    if (has("out") && weakly_canonical(file) == std::filesystem::weakly_canonical(text("out"))) {
        throw InputError("--{} {}: that is the file of --out", option, file.string());
    }
    check_output_file(file, has("force"), with_named_files({}, option));
}

std::optional<int> Arguments::threads() const {
    return has("threads") ? std::optional<int>(integer("threads", 1, 1024)) : std::nullopt;
}

std::pair<double, double> Arguments::pair(std::string_view option, char separator) const {
    const std::vector<std::string> parts = split(lower_case(text(option)), separator);
    if (parts.size() == 2) {
        const std::optional<double> first = parse_number(parts[0]);
        const std::optional<double> second = parse_number(parts[1]);
        if (first && second) {
            return {*first, *second};
        }
    }
    throw InputError("--{} {}: allowed: two numbers with '{}' between them", option, text(option),
                     separator);
}

}  // namespace looknext::cli

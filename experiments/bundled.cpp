#include "experiments/bundled.hpp"

#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace looknext {

std::string_view bundled_study(const std::string& name) {
    const auto found = bundled_studies().find(name);
    if (found == bundled_studies().end()) {
        std::vector<std::string> names;
        for (const auto& study : bundled_studies()) {
            names.push_back(study.first);
        }
        throw InputError("{}: no such file or bundled study; {}", name, suggestion(name, names));
    }
    return found->second;
}

std::string header_comment(std::string_view text) {
    std::string comment;
    for (const std::string& line : split(text, '\n')) {
        if (!line.starts_with('#')) {
            break;
        }
        const std::string_view words = trim(std::string_view{line}.substr(1));
        if (!comment.empty() && !comment.ends_with('\n')) {
            comment += words.empty() ? '\n' : ' ';
        }
        comment += words;
    }
    return std::string(trim(comment));
}

}  // namespace looknext

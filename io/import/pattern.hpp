#pragma once

#include <filesystem>

#include "io/import/recorded_trial.hpp"

namespace looknext {

/// Text with names in braces, such as "{subject}_{image}", which takes those from texts like it.
class Pattern {
public:
    using Values = std::vector<RecordedVariables::Entry>;

    /// A malformed one is an InputError that names `option`.
    Pattern(std::string_view text, std::string_view option);

    /// It may begin at any word of the message. Empty if it does not fit.
    Values of_message(std::string_view message);
    /// It must fit the file's name, with a folder above it for each slash in the pattern.
    Values of_file(const std::filesystem::path& file) const;
    const std::string& text() const { return text_; }

    bool has_matched = false;

private:
    /// `folded` is `text` in lower case.
    Values at_start_of(std::string_view text, std::string_view folded, bool last_takes_rest) const;

    std::string text_;
    /// Each name stands between two of these, which are in lower case.
    std::vector<std::string> literals_;
    std::vector<std::string> names_;
};

/// As variables, where `subject` and `trial` are the trial's subject and label.
void set_variables(const Pattern::Values& values, RecordedTrial& trial);

}  // namespace looknext

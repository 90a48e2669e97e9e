#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "io/output/output_folder.hpp"

namespace looknext::cli {

struct Option {
    std::string name;
    std::string value;  ///< what the help calls its value; empty for a switch
    std::string help;
    bool repeatable = false;
};

/// What the user typed after the command's name, or passed to the Python function of that name.
/// A missing or malformed value is an InputError.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
    Arguments(std::vector<std::string> operands, Values options, std::vector<Option> declared = {})
        : operands_(std::move(operands)),
          options_(std::move(options)),
          declared_(std::move(declared)) {}

    const std::vector<std::string>& operands() const { return operands_; }
    bool has(std::string_view option) const { return options_.contains(option); }
    /// Every value of a repeatable option.
    std::vector<std::string> all(std::string_view option) const;
    /// The same, where each may be a list with commas.
    std::vector<std::string> list(std::string_view option) const;
    std::vector<long> integers(std::string_view option, long least, long most) const;
    /// Every value of an option of the form KEY=VALUE.
    std::vector<Assignment> assignments(std::string_view option) const;
    /// The value of an option that must be given.
    const std::string& text(std::string_view option) const;
    std::string text_or(std::string_view option, std::string_view fallback) const;
    double number(std::string_view option, double least, double most) const;
    double number_or(std::string_view option, double least, double most, double fallback) const;
    long integer(std::string_view option, long least, long most) const;
    long integer_or(std::string_view option, long least, long most, long fallback) const;
    /// --out and --force, checked before the work, with every other file that the command line
    /// names among the inputs.
    Output output(Output::Kind kind, const Paths& inputs = {}) const;
    /// The same where --out names one file. Empty without it, once results/ is known to be
    /// writable.
    std::filesystem::path output_file(const Paths& inputs = {}) const;
    /// The same check of a file that another option names.
    void check_further_output(std::string_view option, const std::filesystem::path& file) const;
    /// --threads, if it is given.
    std::optional<int> threads() const;
    /// Two numbers with a separator between them, as in 1024x768 or 3.5,-2.
    std::pair<double, double> pair(std::string_view option, char separator) const;

private:
    Paths with_named_files(Paths files, std::string_view but_for = "out") const;

    std::vector<std::string> operands_;
    Values options_;
    std::vector<Option> declared_;
};

}  // namespace looknext::cli

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace looknext::cli {

/// What the user typed after the command's name. A missing or malformed value is an InputError.
class Arguments {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
    Arguments(std::vector<std::string> operands, Values options)
        : operands_(std::move(operands)), options_(std::move(options)) {}

    const std::vector<std::string>& operands() const { return operands_; }
    bool has(std::string_view option) const { return options_.contains(option); }
    /// Every value of a repeatable option.
    std::vector<std::string> all(std::string_view option) const;
    /// The value of an option that must be given.
    const std::string& text(std::string_view option) const;
    std::string text_or(std::string_view option, std::string_view fallback) const;
    double number(std::string_view option, double least, double most) const;
    double number_or(std::string_view option, double least, double most, double fallback) const;
    long integer(std::string_view option, long least, long most) const;
    long integer_or(std::string_view option, long least, long most, long fallback) const;
    /// Two numbers with a separator between them, as in 1024x768 or 3.5,-2.
    std::pair<double, double> pair(std::string_view option, char separator) const;

private:
    std::vector<std::string> operands_;
    Values options_;
};

struct Option {
    std::string name;
    std::string value;  ///< what the help calls its value; empty for a switch
    std::string help;
    bool repeatable = false;
};

/// Every command also takes --help and --threads.
struct Command {
    std::string name;
    /// As the help shows them. A word in brackets is optional, and "..." repeats: "DIR DIR...".
    std::string operands;
    std::string summary;
    std::vector<Option> options;
    std::function<void(const Arguments&)> run;
};

/// Its own options and those two.
std::vector<Option> options_of(const Command& command);

/// Each command's file defines one of these at namespace scope.
struct Registration {
    explicit Registration(Command command);
};

/// By name.
const std::map<std::string, Command>& commands();

}  // namespace looknext::cli

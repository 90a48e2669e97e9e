#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace looknext {

/// A number, a word, or a list of either.
using ParameterValue =
    std::variant<double, std::string, std::vector<double>, std::vector<std::string>>;

/// The scale on which a parameter is normally distributed between subjects, and is fitted.
enum class ParameterScale { linear, log, logit };

/// One row of an observer's table. It serves --set, factors, populations, fitting, run.json and
/// the docs.
struct Parameter {
    std::string name;
    std::string unit;  ///< "1" for a pure number, empty for a word
    /// The default. Its alternative is the parameter's type.
    ParameterValue standard;
    double least = 0;  ///< of a number, or of each number of a list
    double most = 0;
    std::string meaning;
    bool changes_perception = false;
    bool whole = false;                ///< numbers must be integers
    std::vector<std::string> choices;  ///< of a word, or of each word of a list
    ParameterScale scale = ParameterScale::linear;
};

using ParameterTable = std::vector<Parameter>;

/// The rows of several tables, in order.
ParameterTable joined(std::initializer_list<ParameterTable> tables);

/// "0.5 to 64", or the choices.
std::string allowed_values(const Parameter& parameter);
/// As it is written in TOML: 64, "network", [10, 5].
std::string format_value(const ParameterValue& value);

/// A value for every row of a table, which must outlive the set.
class ParameterSet {
public:
    /// The defaults.
    explicit ParameterSet(const ParameterTable& table);

    const ParameterTable& table() const { return *table_; }
    bool has(std::string_view name) const;
    /// An unknown name is an InputError that suggests the nearest.
    const Parameter& row(std::string_view name) const;

    /// An unknown name, a wrong type or a value out of range is an InputError. A single value
    /// serves as a list of one.
    void set(std::string_view name, ParameterValue value);
    /// The same from typed text: `32`, `gaussian`, `10,5` or `["rg", "by"]`.
    void set_from_text(std::string_view name, std::string_view text);

    const ParameterValue& value(std::string_view name) const;
    double number(std::string_view name) const { return std::get<double>(value(name)); }
    int integer(std::string_view name) const { return static_cast<int>(number(name)); }
    const std::string& word(std::string_view name) const {
        return std::get<std::string>(value(name));
    }
    const std::vector<double>& numbers(std::string_view name) const {
        return std::get<std::vector<double>>(value(name));
    }
    const std::vector<std::string>& words(std::string_view name) const {
        return std::get<std::vector<std::string>>(value(name));
    }

    /// "name = value" lines of the parameters that change perception. Sets of one observer with
    /// the same text perceive alike.
    std::string perception_key() const;

private:
    std::size_t index_of(std::string_view name) const;

    const ParameterTable* table_;
    std::vector<ParameterValue> values_;
};

}  // namespace looknext

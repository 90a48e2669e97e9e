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

/// The first stage of an observer that a parameter acts on.
enum class ParameterStage {
    decision,      ///< only the next saccade, so it may be fitted and percepts are shared
    segmentation,  ///< which proto-objects there are, and their features
    learning,      ///< how a classifier of proto-objects is trained
    evidence,      ///< how proto-objects are compared with the targets, and weighed
};

/// One row of an observer's table. It serves --set, factors, populations, fitting, run.json and
/// `looknext list`.
struct Parameter {
    std::string name;
    std::string unit;  ///< "1" for a pure number, empty for a word
    /// Its alternative is the parameter's type.
    ParameterValue default_value;
    double min = 0;  ///< of a number, or of each number of a list
    double max = 0;
    std::string meaning;
    /// Where the default comes from: a place in a paper, a fit, or the reason for a choice.
    std::string source;
    ParameterStage stage = ParameterStage::decision;
    bool whole = false;                ///< numbers must be integers
    std::vector<std::string> choices;  ///< of a word, or of each word of a list
    ParameterScale scale = ParameterScale::linear;
    /// Whether a fit frees it when none is named and none differs between subjects.
    bool fitted_by_default = false;

    bool changes_perception() const { return stage != ParameterStage::decision; }
};

using ParameterTable = std::vector<Parameter>;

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

    const ParameterValue& value(std::string_view name) const;
    /// The same, which is quick if it is in the row `next`. That becomes the row after it.
    const ParameterValue& value_near(std::string_view name, std::size_t& next) const;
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

/// Ties the members of a struct of options to rows of a table. The struct lists them once:
///
///     struct Options {
///         double delay_ms = 200;
///         void declare(ParameterBinder bind) {
///             bind(delay_ms, "delay_ms", "ms", 50, 1000, "the time before a saccade", "Table 2");
///         }
///     };
///
/// parameters_of<Options>() is then the table, and options_from<Options>(set) reads it back.
/// declare() may go on to refuse values that contradict each other, with an InputError.
class ParameterBinder {
public:
    /// Adds rows to `table`.
    explicit ParameterBinder(ParameterTable& table) : table_(&table) {}

    struct Reading {
        const ParameterSet& values;
        std::size_t next = 0;
        Parameter unused;
    };
    /// Sets each member. A fit does so at every step, so no row is made.
    explicit ParameterBinder(Reading& reading) : reading_(&reading) {}

    /// The member gives the default and the type: double, int, std::string or a vector of one of
    /// them. The row can be amended until the next call.
    template <class Member>
    Parameter& operator()(Member& member, std::string_view name, std::string_view unit, double min,
                          double max, std::string_view meaning, std::string_view source,
                          ParameterScale scale = ParameterScale::linear) const {
        if (reading_ != nullptr) {
            take(member, reading_->values.value_near(name, reading_->next));
            return reading_->unused;
        }
        constexpr bool whole = std::same_as<Member, int> || std::same_as<Member, std::vector<int>>;
        return add_row(name, unit, value_of(member), min, max, meaning, source, whole, scale);
    }

    ParameterStage stage = ParameterStage::decision;  ///< of the rows that follow

private:
    static ParameterValue value_of(const auto& member) { return member; }
    static ParameterValue value_of(int member) { return static_cast<double>(member); }
    static ParameterValue value_of(const std::vector<int>& member);

    template <class Value>
    static void take(Value& member, const ParameterValue& value) {
        member = std::get<Value>(value);
    }
    static void take(int& member, const ParameterValue& value);
    static void take(std::vector<int>& member, const ParameterValue& value);

    Parameter& add_row(std::string_view name, std::string_view unit, ParameterValue value,
                       double min, double max, std::string_view meaning, std::string_view source,
                       bool whole, ParameterScale scale) const;

    ParameterTable* table_ = nullptr;
    Reading* reading_ = nullptr;
};

/// The rows of some structs of options, in order.
template <class... Options>
ParameterTable parameters_of() {
    ParameterTable table;
    (Options{}.declare(ParameterBinder(table)), ...);
    return table;
}

template <class Options>
Options options_from(const ParameterSet& values) {
    ParameterBinder::Reading reading{values};
    Options options;
    options.declare(ParameterBinder(reading));
    return options;
}

}  // namespace looknext

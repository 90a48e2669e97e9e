#include "core/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

constexpr std::size_t longest_list = 32;

bool admits(const Parameter& parameter, double number) {
    return number >= parameter.min && number <= parameter.max &&
           (!parameter.whole || number == std::floor(number));
}

bool admits(const Parameter& parameter, const std::string& word) {
    return std::ranges::find(parameter.choices, word) != parameter.choices.end();
}

template <class Element>
bool admits(const Parameter& parameter, const std::vector<Element>& list) {
    return list.size() <= longest_list && std::ranges::all_of(list, [&](const Element& element) {
               return admits(parameter, element);
           });
}

std::string format_alternative(double number) {
    return format_number(number);
}

std::string format_alternative(const std::string& word) {
    return '"' + word + '"';
}

template <class Element>
std::string format_alternative(const std::vector<Element>& list) {
    Words parts;
    for (const Element& element : list) {
        parts.push_back(format_alternative(element));
    }
    return '[' + join(parts, ", ") + ']';
}

/// Where the parameter is a list of Element, turns a lone Element or an empty list into one.
template <class Element>
void widen_to_list(const Parameter& parameter, ParameterValue& value) {
    if (!std::holds_alternative<std::vector<Element>>(parameter.default_value)) {
        return;
    }
    if (const auto* lone = std::get_if<Element>(&value)) {
        value = std::vector<Element>{*lone};
    } else if (value == ParameterValue(Numbers{}) || value == ParameterValue(Words{})) {
        value = std::vector<Element>{};
    }
}

}  // namespace

std::string allowed_values(const Parameter& parameter) {
    const bool list = std::holds_alternative<Numbers>(parameter.default_value) ||
                      std::holds_alternative<Words>(parameter.default_value);
    const std::string each = parameter.choices.empty()
                                 ? fmt::format("{} to {}{}", parameter.min, parameter.max,
                                               parameter.whole ? ", whole" : "")
                                 : join(parameter.choices, ", ");
    return list ? "a list of " + each : each;
}

std::string format_value(const ParameterValue& value) {
    return std::visit([](const auto& alternative) { return format_alternative(alternative); },
                      value);
}

ParameterSet::ParameterSet(const ParameterTable& table) : table_(&table) {
    for (const Parameter& parameter : table) {
        values_.push_back(parameter.default_value);
    }
}

bool ParameterSet::has(std::string_view name) const {
    return std::ranges::find(*table_, name, &Parameter::name) != table_->end();
}

std::size_t ParameterSet::index_of(std::string_view name) const {
    const auto found = std::ranges::find(*table_, name, &Parameter::name);
    if (found == table_->end()) {
        Words names;
        std::ranges::transform(*table_, std::back_inserter(names), &Parameter::name);
        throw InputError("unknown parameter '{}'; {}", name, suggestion(name, names));
    }
    return found - table_->begin();
}

const Parameter& ParameterSet::row(std::string_view name) const {
    return (*table_)[index_of(name)];
}

const ParameterValue& ParameterSet::value(std::string_view name) const {
    return values_[index_of(name)];
}

const ParameterValue& ParameterSet::value_near(std::string_view name, std::size_t& next) const {
    if (next >= values_.size() || (*table_)[next].name != name) {
        next = index_of(name);
    }
    return values_[next++];
}

void ParameterSet::set(std::string_view name, ParameterValue value) {
    const Parameter& parameter = row(name);
    widen_to_list<double>(parameter, value);
    widen_to_list<std::string>(parameter, value);
    if (value.index() != parameter.default_value.index() ||
        !std::visit([&](const auto& alternative) { return admits(parameter, alternative); },
                    value)) {
        const auto* word = std::get_if<std::string>(&value);
        throw InputError("{} = {}: {}", name, format_value(value),
                         word != nullptr && !parameter.choices.empty()
                             ? suggestion(*word, parameter.choices)
                             : "allowed: " + allowed_values(parameter));
    }
    values_[&parameter - table_->data()] = std::move(value);
}

std::string ParameterSet::perception_key() const {
    std::string key;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if ((*table_)[i].changes_perception()) {
            key += fmt::format("{} = {}\n", (*table_)[i].name, format_value(values_[i]));
        }
    }
    return key;
}

ParameterValue ParameterBinder::value_of(const std::vector<int>& member) {
    return Numbers(member.begin(), member.end());
}

void ParameterBinder::take(int& member, const ParameterValue& value) {
    member = static_cast<int>(std::get<double>(value));
}

void ParameterBinder::take(std::vector<int>& member, const ParameterValue& value) {
    member.assign(std::get<Numbers>(value).begin(), std::get<Numbers>(value).end());
}

Parameter& ParameterBinder::add_row(std::string_view name, std::string_view unit,
                                    ParameterValue value, double min, double max,
                                    std::string_view meaning, std::string_view source, bool whole,
                                    ParameterScale scale) const {
    return table_->emplace_back(Parameter{std::string(name),
                                          std::string(unit),
                                          std::move(value),
                                          min,
                                          max,
                                          std::string(meaning),
                                          std::string(source),
                                          stage,
                                          whole,
                                          {},
                                          scale});
}

}  // namespace looknext

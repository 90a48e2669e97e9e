#include "experiments/file/section.hpp"

#include <algorithm>
#include <cmath>

#include "core/lists.hpp"
#include "core/text.hpp"

namespace looknext {
namespace {

const Node empty_table{Node::Table{}};

std::string hint_on(std::string_view word) {
    return holds(word, '?') ? "an expression is written \"$name == 'a' ? 'b' : 'c'\"; " : "";
}

}  // namespace

Section::Section(const Node& table, std::string name, Scope& scope)
    : table_(&table), name_(std::move(name)), scope_(&scope) {
    if (table.as<Node::Table>() == nullptr) {
        throw InputError("{}: {} = {}: allowed: a table of keys and values", table.place(), name_,
                         table.quoted());
    }
}

const Section& Section::allow(std::initializer_list<std::string_view> keys, Keys more,
                              Keys yet_more, Keys elsewhere, std::string_view why) const {
    const std::initializer_list<Keys> lists{Keys(keys.begin(), keys.size()), more, yet_more};
    for (const Node::Entry& entry : entries()) {
        if (std::ranges::none_of(lists, [&](Keys list) { return holds(list, entry.key); })) {
            if (holds(elsewhere, entry.key)) {
                pass_over({entry.key}, why);
                continue;
            }
            std::vector<std::string> allowed;
            for (const Keys list : lists) {
                allowed.insert(allowed.end(), list.begin(), list.end());
            }
            throw InputError("{}: unknown key '{}'{}; {}", entry.node.place(), entry.key,
                             name_.empty() ? "" : " in " + name_, suggestion(entry.key, allowed));
        }
    }
    return *this;
}

Section Section::over(const Section& base) const {
    Section layered = *this;
    layered.base_ = base.table_;
    layered.base_name_ = base.name_;
    return layered;
}

const Node* Section::nearest_table() const {
    return entries().empty() && base_ != nullptr ? base_ : table_;
}

const Node* Section::written(std::string_view key) const {
    const Node* node = table_->find(key);
    return node == nullptr && base_ != nullptr ? base_->find(key) : node;
}

std::string Section::key_name(std::string_view key) const {
    const std::string& name =
        table_->find(key) == nullptr && written(key) != nullptr ? base_name_ : name_;
    return fmt::format("{}{}{}", name, name.empty() || key.empty() ? "" : ".", key);
}

bool Section::has(std::string_view key) const {
    // A table is there whatever it picks, and looking would use up a draw.
    const Node* node = written(key);
    return node != nullptr && (!node->is_scalar() || find_value(key, nullptr) != nullptr);
}

// If `test ? 'word' : ''` gives a value, the reader works it out again, from the same draws.
bool Section::chooses_nothing(const Node& node) const {
    const auto* text = node.as<std::string>();
    if (text == nullptr || text->find("''") == std::string::npos || !chooses_a_value(node)) {
        return false;
    }
    const auto before = scope_->random != nullptr ? std::optional(*scope_->random) : std::nullopt;
    const bool nothing = scope_->evaluate(node).is_empty();
    if (before && !nothing) {
        *scope_->random = *before;
    }
    return nothing;
}

const Node* Section::find_value(std::string_view key, KeyUse* use) const {
    for (const Node* table : {table_, base_}) {
        if (const Node* node = table != nullptr ? table->find(key) : nullptr) {
            const Node* resolved = blame(key, [&] {
                const Node& found = scope_->resolve(*node);
                return found.is_empty() || chooses_nothing(found) ? nullptr : &found;
            });
            // To have no value in a condition is a use of the key too.
            if (KeyUse* record = resolved == nullptr ? scope_->use : use) {
                record->read(*node);
            }
            if (resolved == nullptr) {
                continue;
            }
            if (use != nullptr && table == table_ && base_ != nullptr &&
                base_->find(key) != nullptr) {
                use->pass_over(*base_->find(key), fmt::format("{}.{} overrides it", name_, key));
            }
            return resolved;
        }
    }
    return nullptr;
}

const Node* Section::value(std::string_view key) const {
    return find_value(key, scope_->use);
}

void Section::pass_over(std::initializer_list<std::string_view> keys, std::string_view why) const {
    for (const std::string_view key : keys) {
        for (const Node* table : {table_, base_}) {
            if (scope_->use != nullptr && table != nullptr && table->find(key) != nullptr) {
                scope_->use->pass_over(*table->find(key), why);
            }
        }
    }
}

void Section::discount(std::initializer_list<std::string_view> keys, std::string_view why) const {
    for (const std::string_view key : keys) {
        if (scope_->use != nullptr && written(key) != nullptr) {
            scope_->use->discount(*written(key), why);
        }
    }
}

void Section::keep(Keys keys) const {
    for (const std::string_view key : keys) {
        if (scope_->use != nullptr && written(key) != nullptr) {
            scope_->use->keep(*written(key));
            // It may be a list or a table of the conditions.
            for (const std::string& name : names_used(*written(key))) {
                const auto found = std::ranges::find(scope_->variables, name, &Node::Entry::key);
                if (found != scope_->variables.end()) {
                    scope_->use->keep(found->node);
                }
            }
        }
    }
}

void Section::fail(std::string_view key, std::string_view cause) const {
    const Node* node = written(key);
    if (node == nullptr) {
        throw InputError("{}: {}: {}", nearest_table()->place(), key_name(key), cause);
    }
    std::string factors;
    for (const std::string& name :
         node->is_scalar() ? names_used(*node) : std::set<std::string>{}) {
        const auto found = std::ranges::find(scope_->variables, name, &Node::Entry::key);
        if (found != scope_->variables.end()) {
            factors += fmt::format(", with {} = {} from {}", name, found->node.quoted(),
                                   found->node.place());
        }
    }
    throw InputError("{}: {} = {}{}: {}", node->place(), key_name(key), node->quoted(), factors,
                     cause);
}

void Section::note_default(std::string_view key, Node value) const {
    if (scope_->defaults != nullptr) {
        scope_->defaults->note(nearest_table(), key, std::move(value));
    }
}

const Node& Section::required(std::string_view key, const Node* node) const {
    if (node == nullptr) {
        fail(key, "a value is needed");
    }
    return *node;
}

double Section::number_of(std::string_view key, const Node& node, Range range) const {
    std::optional<double> number = numeric_value(node);
    std::optional<Node> computed;
    if (!number && node.as<std::string>() != nullptr && !node.origin->literal) {
        computed = blame(key, [&] { return scope_->evaluate(node); });
        number = numeric_value(*computed);
    }
    if (!number || !(*number >= range.min && *number <= range.max)) {
        fail(key, fmt::format("{}allowed: a number from {} to {}",
                              computed ? fmt::format("this gives {}; ", computed->quoted()) : "",
                              range.min, range.max));
    }
    return *number;
}

double Section::number(std::string_view key, Range range, std::optional<double> fallback) const {
    const Node* node = value(key);
    if (node == nullptr && fallback) {
        note_default(key, {*fallback});
        return *fallback;
    }
    return number_of(key, required(key, node), range);
}

long Section::integer(std::string_view key, Range range, std::optional<long> fallback) const {
    const double whole = number(key, range, fallback);
    if (whole != std::floor(whole)) {
        fail(key, fmt::format("allowed: a whole number from {} to {}", range.min, range.max));
    }
    return static_cast<long>(whole);
}

bool Section::flag(std::string_view key, bool fallback) const {
    const Node* node = value(key);
    if (node == nullptr) {
        note_default(key, {fallback});
        return fallback;
    }
    std::optional<double> truth = numeric_value(*node);
    if (!truth && node->text().find_first_of("$(") != std::string::npos && !node->origin->literal) {
        truth = blame(key, [&] { return numeric_value(scope_->evaluate(*node)); });
    }
    if (truth != 0.0 && truth != 1.0) {
        fail(key, "allowed: true or false");
    }
    return truth == 1.0;
}

// The text, with the origin that a relative path starts from.
Node Section::word_of(std::string_view key, const Node& node) const {
    Node word = chooses_a_value(node) ? blame(key, [&] { return scope_->evaluate(node); }) : node;
    if (!word.is_scalar()) {
        fail(key, "allowed: a single value");
    }
    word.value = word.origin->literal
                     ? word.text()
                     : blame(key, [&] { return scope_->interpolate(word.text()); });
    return word;
}

std::string Section::text_of(std::string_view key, const Node& node) const {
    const auto* text = node.as<std::string>();
    const bool plain = text != nullptr && std::ranges::none_of(*text, [](char letter) {
                           return letter == '$' || letter == '(';
                       });
    return plain ? *text : word_of(key, node).text();
}

std::string Section::prose(std::string_view key) const {
    const Node* node = written(key);
    if (node != nullptr && !node->is_scalar()) {
        fail(key, "allowed: a single value");
    }
    keep({&key, 1});
    return node != nullptr ? node->text() : "";
}

std::string Section::text(std::string_view key, std::optional<std::string_view> fallback) const {
    const Node* node = value(key);
    if (node == nullptr && fallback) {
        note_default(key, {std::string(*fallback)});
        return std::string(*fallback);
    }
    return text_of(key, required(key, node));
}

Color Section::color(std::string_view key, std::optional<Color> fallback) const {
    const Node* node = value(key);
    if (node == nullptr && fallback) {
        note_default(key, {format_color(*fallback)});
        return *fallback;
    }
    const std::string word = node != nullptr && node->as<Node::List>() != nullptr
                                 ? to_json(*node)
                                 : text_of(key, required(key, node));
    const std::optional<Color> parsed = parse_color(word);
    if (!parsed) {
        fail(key, fmt::format("{}allowed: {}", hint_on(word), color_syntax));
    }
    return *parsed;
}

std::size_t Section::choice(std::string_view key, std::span<const std::string> choices,
                            std::optional<std::size_t> fallback) const {
    if (!fallback && !has(key)) {
        fail(key, "a value is needed; allowed: " + join(choices, ", "));
    }
    const std::string word = lower_case(fallback ? text(key, choices[*fallback]) : text(key));
    const auto found = std::ranges::find(choices, word, lower_case);
    if (found == choices.end()) {
        fail(key, hint_on(word) + suggestion(word, choices));
    }
    return found - choices.begin();
}

std::filesystem::path Section::path(std::string_view key) const {
    const Node node = word_of(key, required(key, value(key)));
    std::string name = node.text();
    std::ranges::replace(name, '\\', '/');  // as conditions files from Windows have them
    return (node.origin->folder / name).lexically_normal();
}

std::vector<const Node*> Section::elements(std::string_view key) const {
    const Node* node = value(key);
    if (node == nullptr || node->as<Node::List>() == nullptr) {
        return node == nullptr ? std::vector<const Node*>{} : std::vector{node};
    }
    std::vector<const Node*> all;
    for (const Node& element : *node->as<Node::List>()) {
        all.push_back(blame(key, [&] { return &scope_->resolve(element); }));
        if (scope_->use != nullptr) {
            scope_->use->read(element);
        }
    }
    return all;
}

std::vector<double> Section::numbers(std::string_view key, Range range) const {
    std::vector<double> all;
    for (const Node* element : elements(key)) {
        all.push_back(number_of(key, *element, range));
    }
    return all;
}

std::vector<std::string> Section::texts(std::string_view key) const {
    std::vector<std::string> all;
    for (const Node* element : elements(key)) {
        all.push_back(text_of(key, *element));
    }
    return all;
}

std::vector<Section> Section::sections(std::string_view key) const {
    std::vector<Section> all;
    for (const Node* element : elements(key)) {
        all.emplace_back(*element, fmt::format("{}.{}", key_name(key), all.size() + 1), *scope_);
    }
    return all;
}

Section Section::section(std::string_view key) const {
    const Node* node = value(key);
    if (node == nullptr) {
        node =
            scope_->defaults != nullptr ? &scope_->defaults->stand_in(table_, key) : &empty_table;
    }
    return {*node, key_name(key), *scope_};
}

}  // namespace looknext

#include <algorithm>
#include <deque>
#include <memory>

#include <muParser.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "experiments/file/scope.hpp"

namespace looknext {
namespace {

// muparser calls plain functions, so the draws find their scope here.
thread_local Scope* active_scope = nullptr;

double draw_uniform(double low, double high) {
    const double value = active_scope->draw().uniform(low, high);
    return active_scope->pinned ? (low + high + *active_scope->pinned * (high - low)) / 2 : value;
}

double draw_normal(double mean, double sd) {
    const double z = active_scope->draw().normal();
    constexpr double ends_sd = 2.5;
    return mean + sd * (active_scope->pinned ? ends_sd * *active_scope->pinned : z);
}

double draw_integer(double low, double high) {
    return std::floor(active_scope->draw().uniform(std::ceil(low), std::floor(high) + 1));
}

double draw_choice(const double* options, int count) {
    return options[active_scope->draw().below(count)];
}

bool is_quote(char letter) {
    return letter == '\'' || letter == '"';
}

/// Arithmetic, parsed once. Each `$name`, `$name[0]` or test `$name == 'word'`, is one of its
/// inputs.
class Arithmetic {
public:
    explicit Arithmetic(std::string_view text) {
        define_functions();
        std::string rewritten;
        std::size_t done = 0;
        for (auto found = next_reference(text, 0); found; found = next_reference(text, done)) {
            Input& input = inputs_.emplace_back(Input{std::string(found->name)});
            const std::string symbol = fmt::format("factor{}", inputs_.size());
            parser_.DefineVar(symbol, &input.value);
            rewritten.append(text.substr(done, found->begin - done)).append(" " + symbol + " ");
            if (const std::string_view sign = trim(text.substr(done, found->begin - done));
                inputs_.size() > 1 && (sign == "==" || sign == "!=")) {
                input.compared = inputs_[inputs_.size() - 2].compared = true;
            }
            done = found->end + read_index(text.substr(found->end), input);
            done += read_word_test(text.substr(done), input);
        }
        rewritten += text.substr(done);
        for (std::size_t at = rewritten.find('='); at != std::string::npos;
             at = rewritten.find('=', at + 2)) {
            if (rewritten[at + 1] != '=' &&
                (at == 0 ||
                 std::string_view("<>!").find(rewritten[at - 1]) == std::string_view::npos)) {
                throw InputError("a comparison is written ==");
            }
        }
        if (std::ranges::any_of(rewritten, is_quote)) {
            throw InputError("a word can be tested, as in $name == 'word', or be the result");
        }
        parser_.SetExpr(rewritten);
        for (const auto& [name, value] : parser_.GetUsedVar()) {
            if (value == nullptr) {
                throw InputError(
                    "not a number, nor arithmetic on $factors; a factor is written ${0}, and a "
                    "word '{0}'",
                    name);
            }
        }
    }

    double evaluate(Scope& scope) {
        for (Input& input : inputs_) {
            const Node& node = scope.variable(input.name);
            if (input.index && node.as<std::monostate>() == nullptr) {
                input.value = element_of(node, input);
            } else if (input.word) {
                input.value = (node.text() == *input.word) == input.equal ? 1 : 0;
            } else if (const std::optional<double> number = numeric_value(node)) {
                input.value = *number;
            } else if (node.as<std::monostate>() != nullptr) {
                input.value = std::numeric_limits<double>::quiet_NaN();  // empty gives empty
            } else if (input.compared && node.is_scalar()) {
                input.value = static_cast<double>(hash_text(node.text()));
            } else {
                throw InputError("${} is {} ({}), which is not a number", input.name, node.quoted(),
                                 node.place());
            }
        }
        active_scope = &scope;
        const double value = parser_.Eval();
        if (parser_.GetNumResults() != 1) {
            throw InputError("a number has a decimal point, not a comma");
        }
        return value;
    }

private:
    struct Input {
        std::string name;
        std::optional<std::size_t> index;
        std::optional<std::string> word;
        bool equal = true;
        /// With another input, so it may be a word.
        bool compared = false;
        double value = 0;
    };

    /// Returns how much of `rest` is `[N]`.
    static std::size_t read_index(std::string_view rest, Input& input) {
        const std::size_t close = rest.find(']');
        if (!rest.starts_with('[') || close == std::string_view::npos) {
            return 0;
        }
        const double index = parse_number(rest.substr(1, close - 1)).value_or(-1);
        if (index < 0 || index > 1e6 || index != std::floor(index)) {
            throw InputError("a list's parts are counted from 0, as in ${}[0]", input.name);
        }
        input.index = static_cast<std::size_t>(index);
        return close + 1;
    }

    /// Of a list in the experiment file, or in a cell of a conditions file.
    static double element_of(const Node& node, const Input& input) {
        const std::size_t index = input.index.value_or(0);
        std::optional<double> element;
        if (const auto* list = node.as<Node::List>()) {
            element = index < list->size() ? numeric_value((*list)[index]) : std::nullopt;
        } else if (const auto numbers = parse_number_list(node.text())) {
            element = index < numbers->size() ? std::optional((*numbers)[index]) : std::nullopt;
        }
        if (!element) {
            throw InputError("${} is {} ({}), which is not a list with a number at [{}]",
                             input.name, node.quoted(), node.place(), index);
        }
        return *element;
    }

    /// Returns how much of `rest` is `== 'word'` or `!= 'word'`.
    static std::size_t read_word_test(std::string_view rest, Input& input) {
        const std::size_t open = rest.find_first_of("'\"");
        const std::size_t close = open < rest.size() ? rest.find(rest[open], open + 1) : open;
        const std::string_view sign = trim(rest.substr(0, open));
        if (close == std::string_view::npos || (sign != "==" && sign != "!=")) {
            return 0;
        }
        input.word = rest.substr(open + 1, close - open - 1);
        input.equal = sign == "==";
        return close + 1;
    }

    void define_functions() {
        // Angles are in degrees here as everywhere else.
        parser_.DefineFun("sin", +[](double a) { return std::sin(radians(a)); });
        parser_.DefineFun("cos", +[](double a) { return std::cos(radians(a)); });
        parser_.DefineFun("tan", +[](double a) { return std::tan(radians(a)); });
        parser_.DefineFun("asin", +[](double x) { return degrees(std::asin(x)); });
        parser_.DefineFun("acos", +[](double x) { return degrees(std::acos(x)); });
        parser_.DefineFun("atan", +[](double x) { return degrees(std::atan(x)); });
        parser_.DefineFun("atan2", +[](double y, double x) { return degrees(std::atan2(y, x)); });
        parser_.DefineFun("round", +[](double x) { return std::round(x); });
        parser_.DefineFun("floor", +[](double x) { return std::floor(x); });
        parser_.DefineFun("mod", +[](double x, double m) { return x - m * std::floor(x / m); });
        parser_.DefineConst("inf", infinity);
        parser_.DefineConst("true", 1);
        parser_.DefineConst("false", 0);
        const bool constant = false;
        parser_.DefineFun("uniform", draw_uniform, constant);
        parser_.DefineFun("normal", draw_normal, constant);
        parser_.DefineFun("integer", draw_integer, constant);
        parser_.DefineFun("choice", draw_choice, constant);
    }

    mu::Parser parser_;
    std::deque<Input> inputs_;
};

/// The places of some signs, outside quotes and brackets. A bracket that closes all counts too.
std::vector<std::size_t> outer_signs(std::string_view text, std::string_view signs) {
    std::vector<std::size_t> places;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_quote(text[at])) {
            at = std::min(text.find(text[at], at + 1), text.size());
            continue;
        }
        depth += text[at] == '(' || text[at] == '{'   ? 1
                 : text[at] == ')' || text[at] == '}' ? -1
                                                      : 0;
        if (depth == 0 && holds(signs, text[at])) {
            places.push_back(at);
        }
    }
    return places;
}

/// What stands in the brackets, if the whole text is `name(...)`.
std::optional<std::string_view> bracketed(std::string_view text, std::string_view name) {
    const std::string_view rest = text.starts_with(name) ? trim(text.substr(name.size())) : "";
    return rest.starts_with('(') && outer_signs(rest, ")") == std::vector{rest.size() - 1}
               ? std::optional(rest.substr(1, rest.size() - 2))
               : std::nullopt;
}

/// Conditions and choices, which pass on any kind of value, down to words and arithmetic.
class Expression {
public:
    explicit Expression(std::string_view text) {
        text = trim(text);
        while (const auto inner = bracketed(text, "")) {
            text = trim(*inner);
        }
        const auto name = next_reference(text, 0);
        if (read_condition(text)) {
            kind_ = Kind::condition;
        } else if (const auto options = bracketed(text, "choice")) {
            kind_ = Kind::choice;
            add_parts(*options, outer_signs(*options, ","));
        } else if (!text.empty() && is_quote(text[0]) && text.find(text[0], 1) == text.size() - 1) {
            kind_ = Kind::word;
            text_ = text.substr(1, text.size() - 2);
        } else if (text == "true" || text == "false") {
            kind_ = Kind::truth;
            text_ = text;
        } else if (name && name->begin == 0 && name->end == text.size()) {
            kind_ = Kind::name;
            text_ = name->name;
        } else {
            arithmetic_ = std::make_unique<Arithmetic>(text);
        }
    }

    bool chooses() const { return !parts_.empty(); }

    Node evaluate(Scope& scope) {
        switch (kind_) {
            case Kind::condition:
                return parts_[parts_[0].arithmetic_->evaluate(scope) != 0 ? 1 : 2].evaluate(scope);
            case Kind::choice: {
                Node::List options;
                for (Expression& part : parts_) {
                    options.push_back(part.evaluate(scope));
                }
                return options[scope.draw().below(options.size())];
            }
            case Kind::word:
                return text_.empty() ? Node{} : Node{scope.interpolate(text_)};
            case Kind::truth:
                return {text_ == "true"};
            case Kind::name: {
                // A truth value counts as 1 or 0 here, as it does in arithmetic.
                const Node& value = scope.variable(text_);
                return value.as<bool>() != nullptr ? Node{*numeric_value(value)} : value;
            }
            case Kind::arithmetic:
                break;
        }
        const double number = arithmetic_->evaluate(scope);
        return std::isnan(number) ? Node{} : Node{number};
    }

private:
    enum class Kind { arithmetic, condition, choice, word, truth, name };

    Expression() = default;

    void add_parts(std::string_view text, std::vector<std::size_t> cuts) {
        cuts.push_back(text.size());
        std::size_t from = 0;
        for (const std::size_t cut : cuts) {
            parts_.emplace_back(text.substr(from, cut - from));
            from = cut + 1;
        }
    }

    bool read_condition(std::string_view text) {
        const std::vector<std::size_t> signs = outer_signs(text, "?:");
        int open = 0;
        for (const std::size_t at : signs) {
            open += text[at] == '?' ? 1 : -1;
            if (open == 0 && text[signs[0]] == '?') {
                parts_.push_back(Expression());
                parts_[0].arithmetic_ = std::make_unique<Arithmetic>(text.substr(0, signs[0]));
                add_parts(text.substr(signs[0] + 1), {at - signs[0] - 1});
                return true;
            }
        }
        return false;
    }

    Kind kind_ = Kind::arithmetic;
    std::string text_;
    std::vector<Expression> parts_;
    std::unique_ptr<Arithmetic> arithmetic_;
};

struct Parsed {
    std::optional<Expression> expression;
    /// Why there is none.
    std::string fault;
    std::set<std::string> names;
};

Parsed& parsed(const std::string& text) {
    constexpr std::size_t longest = 1000;
    thread_local std::map<std::string, Parsed> known;
    const auto [entry, fresh] = known.try_emplace(text);
    Parsed& result = entry->second;
    if (fresh) {
        try {
            if (text.size() > longest) {
                throw InputError("an expression may have at most {} characters", longest);
            }
            result.expression.emplace(text);
            result.names = names_used(Node{text});
        } catch (const mu::ParserError& error) {
            result.fault =
                fmt::format("not a number, nor arithmetic on $factors ({})", error.GetMsg());
        } catch (const InputError& error) {
            result.fault = error.what();
        }
    }
    return result;
}

}  // namespace

bool chooses_a_value(const Node& text) {
    const auto* written = text.as<std::string>();
    if (written == nullptr || written->find_first_of("?(") == std::string::npos ||
        written->find_first_of("$(") == std::string::npos || text.origin->literal) {
        return false;
    }
    const Parsed& entry = parsed(*written);
    return entry.expression && entry.expression->chooses();
}

Node Scope::evaluate(const Node& expression) {
    Parsed& entry = parsed(*expression.as<std::string>());
    if (!entry.expression) {
        throw InputError("{}", entry.fault);
    }
    if (entry.expression->chooses()) {
        for (const std::string& name : entry.names) {
            variable(name);  // a misspelling is refused even in a branch that is not taken
        }
    }
    Node value = entry.expression->evaluate(*this);
    if (value.origin == nullptr) {
        const Origin& origin = *expression.origin;
        value.line = expression.line;
        value.origin = value.as<std::string>() != nullptr
                           ? origin_of({origin.name, origin.folder, true})
                           : expression.origin;
    }
    return value;
}

}  // namespace looknext

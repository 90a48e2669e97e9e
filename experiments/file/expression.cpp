#include <algorithm>
#include <deque>
#include <memory>

#include <muParser.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "experiments/file/scope.hpp"

namespace looknext {
namespace {

// muparser calls plain functions, so the draws find their scope here.
thread_local Scope* active_scope = nullptr;

double draw_uniform(double low, double high) {
    const double value = active_scope->draw().uniform(low, high);
    return active_scope->central ? (low + high) / 2 : value;
}

double draw_normal(double mean, double sd) {
    const double z = active_scope->draw().normal();
    return active_scope->central ? mean : mean + sd * z;
}

double draw_integer(double low, double high) {
    return std::floor(active_scope->draw().uniform(std::ceil(low), std::floor(high) + 1));
}

double draw_choice(const double* options, int count) {
    return options[active_scope->draw().below(count)];
}

/// An expression, parsed once. Each `$name`, or test `$name == 'word'`, is one of its inputs.
class Expression {
public:
    explicit Expression(std::string_view text) {
        define_functions();
        std::string rewritten;
        std::size_t done = 0;
        for (auto found = next_reference(text, 0); found; found = next_reference(text, done)) {
            Input& input = inputs_.emplace_back(Input{std::string(found->name)});
            const std::string symbol = fmt::format("factor{}", inputs_.size());
            parser_.DefineVar(symbol, &input.value);
            rewritten.append(text.substr(done, found->begin - done)).append(" " + symbol + " ");
            done = found->end + read_word_test(text.substr(found->end), input);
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
        parser_.SetExpr(rewritten);
    }

    double evaluate(Scope& scope) {
        for (Input& input : inputs_) {
            const Node& node = scope.variable(input.name);
            if (input.word) {
                input.value = (node.text() == *input.word) == input.equal ? 1 : 0;
            } else if (const std::optional<double> number = numeric_value(node)) {
                input.value = *number;
            } else if (node.as<std::monostate>() != nullptr) {
                input.value = std::numeric_limits<double>::quiet_NaN();  // empty gives empty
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
        std::optional<std::string> word;
        bool equal = true;
        double value = 0;
    };

    /// Returns how much of `rest` is `== 'word'` or `!= 'word'`.
    static std::size_t read_word_test(std::string_view rest, Input& input) {
        const std::size_t open = rest.find('\'');
        const std::size_t close = rest.find('\'', open + 1);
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
        parser_.DefineFun(
            "sin", +[](double a) { return std::sin(radians(a)); });
        parser_.DefineFun(
            "cos", +[](double a) { return std::cos(radians(a)); });
        parser_.DefineFun(
            "tan", +[](double a) { return std::tan(radians(a)); });
        parser_.DefineFun(
            "asin", +[](double x) { return degrees(std::asin(x)); });
        parser_.DefineFun(
            "acos", +[](double x) { return degrees(std::acos(x)); });
        parser_.DefineFun(
            "atan", +[](double x) { return degrees(std::atan(x)); });
        parser_.DefineFun(
            "atan2", +[](double y, double x) { return degrees(std::atan2(y, x)); });
        parser_.DefineFun(
            "round", +[](double x) { return std::round(x); });
        parser_.DefineFun(
            "floor", +[](double x) { return std::floor(x); });
        parser_.DefineFun(
            "mod", +[](double x, double m) { return x - m * std::floor(x / m); });
        const bool constant = false;
        parser_.DefineFun("uniform", draw_uniform, constant);
        parser_.DefineFun("normal", draw_normal, constant);
        parser_.DefineFun("integer", draw_integer, constant);
        parser_.DefineFun("choice", draw_choice, constant);
    }

    mu::Parser parser_;
    std::deque<Input> inputs_;
};

}  // namespace

double Scope::evaluate(const std::string& expression) {
    constexpr std::size_t longest = 1000;
    if (expression.size() > longest) {
        throw InputError("an expression may have at most {} characters", longest);
    }
    thread_local std::map<std::string, std::unique_ptr<Expression>> parsed;
    try {
        std::unique_ptr<Expression>& entry = parsed[expression];
        if (!entry) {
            entry = std::make_unique<Expression>(expression);
        }
        return entry->evaluate(*this);
    } catch (const mu::ParserError& error) {
        throw InputError("not a number, nor arithmetic on $factors ({})", error.GetMsg());
    }
}

}  // namespace looknext

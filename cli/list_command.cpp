#include "cli/command.hpp"
#include "experiments/catalog.hpp"

#include <fmt/core.h>

namespace looknext::cli {
namespace {

void list(const Arguments& arguments) {
    fmt::print("{}", arguments.operands().empty() ? catalog()
                                                  : parameter_reference(arguments.operands()[0]));
}

const Registration registration{
    {"list",
     "[OBSERVER]",
     "list the bundled studies and the observers, or one observer's parameters",
     {},
     list}};

}  // namespace
}  // namespace looknext::cli

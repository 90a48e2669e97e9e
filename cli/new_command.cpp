#include <fmt/core.h>

#include "cli/command.hpp"
#include "experiments/bundled.hpp"

namespace looknext::cli {
namespace {

void print_study(const Arguments& arguments) {
    fmt::print("{}", bundled_study(arguments.operands()[0]));
}

const Registration registration{
    {"new", "NAME", "print a bundled study, as a commented file to start from", {}, print_study}};

}  // namespace
}  // namespace looknext::cli

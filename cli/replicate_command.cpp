#include <fmt/core.h>

#include "cli/command.hpp"
#include "experiments/objects/replication.hpp"

namespace looknext::cli {
namespace {

void run(const Arguments& arguments) {
    const Replication replication =
        replicate_thesis({arguments.operands()[0], arguments.all("set"),
                          arguments.text_or("out", ""), arguments.has("force")});
    fmt::print("{}", replication.summary);
    fmt::print(stderr, "Wrote the report {}\n", replication.report.string());
}

const Registration registration({
    "replicate",
    "COIL_FOLDER",
    "repeat Chapter 10 and Figs. 5.8-5.12 of the thesis on the COIL-100 pictures",
    {
        {"out", "DIR", "where the report goes (default: a fresh folder under results/)"},
        {"set", "KEY=VALUE", "depart from the thesis's parameters in Chapter 10: p_min=62", true},
        {"force", "", "replace an earlier report"},
    },
    run,
});

}  // namespace
}  // namespace looknext::cli

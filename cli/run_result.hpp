#pragma once

#include <cstdio>

#include "experiments/run/runner.hpp"

namespace looknext::cli {

inline void print_result(const RunResult& result) {
    fmt::print("{}", result.table);
    std::fflush(stdout);
    fmt::print(stderr, "\nreport: {}\n", (result.folder / "report.html").string());
}

}  // namespace looknext::cli

#pragma once

#include "cli/options/arguments.hpp"
#include "io/export/export.hpp"

namespace looknext::cli {

inline ExportOptions export_options(const Arguments& arguments) {
    return {.format = arguments.text("format"),
            .out = arguments.text("out"),
            .subjects = arguments.all("subject"),
            .force = arguments.has("force")};
}

}  // namespace looknext::cli

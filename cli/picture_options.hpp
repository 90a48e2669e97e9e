#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "experiments/objects/picture_task.hpp"

/// What the commands that take pictures have in common.
namespace looknext::cli {

/// The options that picture_task() reads, followed by a command's own.
std::vector<Option> picture_options_and(const std::vector<Option>& own);
PictureTask picture_task(const Arguments& arguments, std::string fallback_model);

std::optional<Color> background_of(const Arguments& arguments);
/// Claims the file named by --out, which must be a PNG.
std::filesystem::path claim_png(const Arguments& arguments);
void print_notes(const std::vector<std::string>& notes);

}  // namespace looknext::cli

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace looknext::viewer {

enum class View { display, retina, regions, objects, priority, inhibition };

/// The names that users type, in the order of the enumerators.
const std::vector<std::string>& view_names();
std::string_view view_title(View view);

/// "all", or names with commas between them. An unknown name is an InputError.
std::vector<View> parse_views(std::string_view text);

}  // namespace looknext::viewer

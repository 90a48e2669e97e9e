#pragma once

#include <string_view>

namespace looknext {

std::string_view product_version();

}  // namespace looknext

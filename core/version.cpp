#include "core/version.hpp"

namespace looknext {

std::string_view product_version() {
    return LOOKNEXT_VERSION;
}

}  // namespace looknext

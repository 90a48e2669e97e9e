#pragma once

#include <cstddef>
#include <functional>

namespace looknext {

/// Calls `work` with each of 0 .. count - 1, on all allowed threads.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace looknext

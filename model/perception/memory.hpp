#pragma once

namespace looknext::perception {

/// Frees the tables and buffers that all threads keep between fixations. It is safe while others
/// perceive, and changes no result: what is needed again is built again.
void release_memory();

}  // namespace looknext::perception

#pragma once

#include <memory>

namespace looknext::viewer {

/// SFML aborts the process if it cannot reach an X display with OpenGL, so this asks first and
/// throws a std::runtime_error. Keep the connection while SFML makes its own: a server that loses
/// its last client resets itself.
std::shared_ptr<void> connect_to_display();

}  // namespace looknext::viewer

looknext_library(viewer)
target_link_libraries(looknext_viewer
  PUBLIC looknext::video
  PRIVATE sfml-graphics sfml-window sfml-system X11::X11)
# Xlib's macros would spoil the files that follow it.
set_source_files_properties(display_connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

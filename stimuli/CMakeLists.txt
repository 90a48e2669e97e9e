looknext_library(stimuli)
target_link_libraries(looknext_stimuli
  PUBLIC looknext::core
  PRIVATE PkgConfig::exif PkgConfig::gdk_pixbuf OpenCV::imgproc OpenCV::core
          nlohmann_json::nlohmann_json Freetype::Freetype PNG::PNG)

# The font is compiled in, so that a text has the same pixels on every machine.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS font/dejavu-sans-subset.ttf)
file(READ font/dejavu-sans-subset.ttf font_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes ${font_bytes})
configure_file(font/font_file.cpp.in font_file.cpp @ONLY)
target_sources(looknext_stimuli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/font_file.cpp)

# gdk-pixbuf rather than OpenCV's codecs: it tells a picture's size before decoding it, returns
# errors instead of printing them, and does not load GDAL at the start of every command.
pkg_check_modules(gdk_pixbuf REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0)
looknext_library(stimuli)
target_link_libraries(looknext_stimuli
  PUBLIC looknext::core
  PRIVATE PkgConfig::gdk_pixbuf OpenCV::imgproc OpenCV::core nlohmann_json::nlohmann_json)

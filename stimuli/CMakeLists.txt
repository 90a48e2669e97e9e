looknext_library(stimuli)
target_link_libraries(looknext_stimuli
  PUBLIC looknext::core
  PRIVATE PkgConfig::gdk_pixbuf OpenCV::imgproc OpenCV::core nlohmann_json::nlohmann_json)

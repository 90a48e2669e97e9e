looknext_library(viewer)
target_link_libraries(looknext_viewer
  PUBLIC looknext::sim
  PRIVATE sfml-graphics sfml-window sfml-system OpenCV::imgproc OpenCV::core Fontconfig::Fontconfig
          Freetype::Freetype ICU::uc X11::X11)

find_package(Fontconfig REQUIRED)
find_package(Freetype REQUIRED)
find_package(SFML 2.5 REQUIRED COMPONENTS graphics window system)
find_package(X11 REQUIRED)
looknext_library(viewer)
target_link_libraries(looknext_viewer
  PUBLIC looknext::sim
  PRIVATE sfml-graphics sfml-window sfml-system OpenCV::imgproc OpenCV::core Fontconfig::Fontconfig
          Freetype::Freetype ICU::uc X11::X11)

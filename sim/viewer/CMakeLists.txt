find_package(SFML 2.5 REQUIRED COMPONENTS graphics window system)
looknext_library(viewer)
target_link_libraries(looknext_viewer
  PUBLIC looknext::sim
  PRIVATE sfml-graphics sfml-window sfml-system OpenCV::imgproc OpenCV::core TBB::tbb)

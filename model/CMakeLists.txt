looknext_library(model)
target_link_libraries(looknext_model
  PUBLIC looknext::core
  PRIVATE Eigen3::Eigen PkgConfig::hwy TBB::tbb OpenCV::imgproc OpenCV::core)

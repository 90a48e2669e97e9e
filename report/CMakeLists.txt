looknext_library(report)
target_link_libraries(looknext_report
  PUBLIC looknext::analysis
  PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::rsvg OpenCV::imgproc OpenCV::core)

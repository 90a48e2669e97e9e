looknext_library(analysis)
target_link_libraries(looknext_analysis
  PUBLIC looknext::core looknext::stimuli
  PRIVATE Boost::headers Eigen3::Eigen ICU::uc nlohmann_json::nlohmann_json OpenSSL::Crypto
          TBB::tbb ZLIB::ZLIB ${CSV_LIBRARY} OpenCV::imgproc OpenCV::core)

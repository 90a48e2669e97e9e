looknext_library(experiments)
target_link_libraries(looknext_experiments
  PUBLIC looknext::sim looknext::viewer
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::muparser PkgConfig::nlopt TBB::tbb
          tomlplusplus::tomlplusplus)

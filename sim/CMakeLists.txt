looknext_library(sim EXCLUDE "^viewer/")
target_link_libraries(looknext_sim PUBLIC looknext::analysis looknext::model PRIVATE TBB::tbb)
add_subdirectory(viewer)

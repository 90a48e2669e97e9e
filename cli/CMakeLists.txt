add_subdirectory(options)

looknext_library(cli EXCLUDE "^(main.cpp$|options/)")
target_link_libraries(looknext_cli
  PUBLIC looknext::experiments
  PRIVATE looknext::options looknext::viewer Boost::program_options TBB::tbb)

add_executable(looknext main.cpp)
set_target_properties(looknext PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(looknext PRIVATE looknext::cli)

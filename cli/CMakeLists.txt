file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(looknext ${sources})
set_target_properties(looknext PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(looknext PRIVATE looknext::experiments Boost::program_options TBB::tbb)

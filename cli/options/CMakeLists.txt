looknext_library(options)
target_link_libraries(looknext_options PUBLIC looknext::experiments)

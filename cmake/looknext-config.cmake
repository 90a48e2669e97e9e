# Gives looknext::core, ::stimuli, ::model, ::analysis, ::sim, ::viewer and ::experiments.
if(NOT TARGET looknext::core)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/looknext-targets.cmake)
endif()

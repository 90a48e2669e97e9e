# looknext_library(NAME [EXCLUDE regex]): the static library looknext::NAME, made of every source
# file in and below the current folder.
function(looknext_library name)
  cmake_parse_arguments(arg "" "EXCLUDE" "" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.hpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(looknext_${name} STATIC ${sources})
  add_library(looknext::${name} ALIAS looknext_${name})
  set_target_properties(looknext_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_compile_features(looknext_${name} PUBLIC cxx_std_20)
  target_include_directories(looknext_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

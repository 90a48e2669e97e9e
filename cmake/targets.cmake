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
  # Most of the compiler's time goes to templates that every file needs again, so the files of a
  # folder are compiled as one. The lint compiles each alone.
  set_target_properties(looknext_${name} PROPERTIES UNITY_BUILD ${LOOKNEXT_UNITY}
                        UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${name}/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_compile_features(looknext_${name} PUBLIC cxx_std_23)
  target_include_directories(looknext_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  if(name STREQUAL core)
    target_precompile_headers(looknext_core PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp)
  else()
    target_precompile_headers(looknext_${name} REUSE_FROM looknext_core)
  endif()
endfunction()

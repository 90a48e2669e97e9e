find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS unit_test_framework)

# The plain reference is the yardstick of the benchmarks, so it gets every compiler optimisation.
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp reference/*.hpp)
if(reference_sources)
  add_library(looknext_reference STATIC ${reference_sources})
  target_link_libraries(looknext_reference PUBLIC looknext::model looknext::stimuli)
  target_compile_options(looknext_reference PRIVATE -O3 -march=native)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(looknext_test_support STATIC ${support_sources})
target_link_libraries(looknext_test_support PUBLIC looknext::core)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "LOOKNEXT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LOOKNEXT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(looknext_test_main OBJECT main.cpp)
target_link_libraries(looknext_test_main PUBLIC Boost::unit_test_framework looknext_test_support)

# A target needs a source file to precompile headers for.
file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
add_library(looknext_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp)
target_link_libraries(looknext_test_headers PRIVATE Boost::unit_test_framework fmt::fmt)
target_compile_options(looknext_test_headers PRIVATE -Og)
target_precompile_headers(looknext_test_headers PRIVATE
                          ${PROJECT_SOURCE_DIR}/cmake/common_headers.hpp <boost/test/unit_test.hpp>)

set(outside_libraries Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::hwy TBB::tbb
                      OpenCV::imgcodecs OpenCV::imgproc OpenCV::core
                      $<TARGET_NAME_IF_EXISTS:looknext_reference>)

# One program a folder, and one CTest entry a file: FOLDER/NAME_test.cpp holds the suite NAME_test.
# A suite in which a case was skipped and none failed ends with status 77, which CTest calls a skip.
function(looknext_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_compile_options(test_${folder} PRIVATE -Og)
  target_precompile_headers(test_${folder} REUSE_FROM looknext_test_headers)
  target_link_libraries(test_${folder}
    PRIVATE looknext_test_main looknext_test_support ${ARGN} ${outside_libraries})
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source STEM suite)
    add_test(NAME ${folder}/${suite} COMMAND test_${folder} --run_test=${suite})
    set_tests_properties(${folder}/${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
                         ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
    # OpenCV may round differently with AVX-512, and the stored scorecard is compared exactly.
    if(suite STREQUAL human_effects_test)
      set_property(TEST ${folder}/${suite} APPEND PROPERTY ENVIRONMENT OPENCV_CPU_DISABLE=AVX512-SKX)
    endif()
    # Mesa's driver is unloaded without freeing its memory, and then has no name to suppress it by.
    if(suite MATCHES "window|viewer")
      set_property(TEST ${folder}/${suite} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
    endif()
  endforeach()
endfunction()

# These link their own layer alone, which holds each to the layers that it may use.
foreach(folder core stimuli model data sim experiments)
  looknext_tests(${folder} looknext::${folder})
endforeach()
foreach(folder analysis io report cli)
  looknext_tests(${folder} looknext::experiments)
endforeach()
looknext_tests(viewer looknext::viewer looknext::experiments)
if(TARGET test_cli)
  add_dependencies(test_cli looknext)
endif()

if(LOOKNEXT_PYTHON)
  file(GLOB suites CONFIGURE_DEPENDS python/*_test.py)
  foreach(source ${suites})
    cmake_path(GET source STEM suite)
    add_test(NAME python/${suite} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${source})
    set_tests_properties(python/${suite} PROPERTIES TIMEOUT 900 ENVIRONMENT
      "PYTHONPATH=${PROJECT_BINARY_DIR}/python;LOOKNEXT_BUILD_DIR=${PROJECT_BINARY_DIR};XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  endforeach()
  # It lets the build tool look at this folder, which two may not do at once.
  set_tests_properties(python/wheel_test PROPERTIES RUN_SERIAL ON)
endif()

# Benchmarks are built on request: ./dev bench NAME runs bench/NAME.cpp.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source ${benchmarks})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name}
    PRIVATE looknext_test_support looknext::experiments looknext::viewer ${outside_libraries})
endforeach()

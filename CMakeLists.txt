cmake_minimum_required(VERSION 4.4)
project(looknext VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Eye-movement experiments on virtual subjects")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "looknext needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. docs/install.md says where to get it.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(LOOKNEXT_TESTS "Build the tests and benchmarks" ON)
option(LOOKNEXT_UNITY "Compile each folder as one file; OFF is quicker after a small change" ON)
option(LOOKNEXT_PYTHON "Build the Python package" OFF)

# Segmentation ties turn on rounding, so the compiler may not fuse multiply-adds on its own.
# -Wmaybe-uninitialized misfires inside std::variant, and -Wsubobject-linkage in a unity build.
# Some libraries ask for -pthread, and a precompiled header serves only files with the same flags.
add_compile_options(-pthread -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
                    -Wfloat-conversion -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-subobject-linkage>")
# The static libraries may go into a shared one, such as a module for another language.
add_compile_options(-fPIC -fno-semantic-interposition)
add_link_options(LINKER:--as-needed)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(stimuli)
add_subdirectory(model)
add_subdirectory(data)
add_subdirectory(analysis)
add_subdirectory(io)
add_subdirectory(report)
add_subdirectory(sim)
add_subdirectory(experiments)
add_subdirectory(cli)
if(LOOKNEXT_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)
include(cmake/package.cmake)

if(LOOKNEXT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_test(NAME install/outside_project
           COMMAND ${PROJECT_SOURCE_DIR}/tests/install.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(install/outside_project PROPERTIES ENVIRONMENT
                       "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()

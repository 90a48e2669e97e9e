find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
# pip brings a pybind11 of its own for a build. Otherwise the system's serves.
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir ERROR_QUIET
                OUTPUT_VARIABLE pybind11_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h HINTS ${pybind11_folder}/../../../include
          NO_CACHE REQUIRED)

# With the build folder's python/ on its path, Python finds the package whole.
set(package ${CMAKE_CURRENT_BINARY_DIR}/looknext)
file(GLOB native_sources CONFIGURE_DEPENDS native/*.cpp native/*.hpp)
Python_add_library(looknext_native MODULE WITH_SOABI ${native_sources})
set_target_properties(looknext_native PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_include_directories(looknext_native SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
target_link_libraries(looknext_native PRIVATE looknext::options TBB::tbb OpenCV::imgproc OpenCV::core)
# Its copies of libraries' templates must not stand in for those of other modules.
target_link_options(looknext_native PRIVATE LINKER:--exclude-libs,ALL)
# These only pass values on, and optimising them takes long.
set_source_files_properties(native/module.cpp native/experiments.cpp native/observers.cpp
                            native/results.cpp PROPERTIES COMPILE_OPTIONS -Og)

file(GLOB python_sources CONFIGURE_DEPENDS looknext/*.py looknext/*.pyi looknext/py.typed)
add_custom_target(looknext_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${python_sources} ${package}
  COMMENT "Copying the Python sources")
add_dependencies(looknext_python looknext_native)

# Debian's place for packages of every Python 3.
set(destination lib/python3/dist-packages/looknext)
install(TARGETS looknext_native DESTINATION ${destination} COMPONENT python)
install(FILES ${python_sources} DESTINATION ${destination} COMPONENT python)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
        DESTINATION share/doc/python3-looknext COMPONENT python)

set(python_minor ${Python_VERSION_MINOR} PARENT_SCOPE)
set(Python_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

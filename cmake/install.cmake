# The component "runtime" is the program, and "development" is for find_package(looknext).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program writes its own man page and completion, so they cannot fall behind its options.
add_custom_command(OUTPUT looknext.1.gz looknext.bash
  COMMAND looknext manual > looknext.1
  COMMAND gzip -9nf looknext.1
  COMMAND looknext manual --bash > looknext.bash
  DEPENDS looknext)
add_custom_target(manual ALL DEPENDS looknext.1.gz looknext.bash)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(TARGETS looknext)
install(FILES ${PROJECT_BINARY_DIR}/looknext.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/looknext.bash RENAME looknext
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES CHANGELOG.md CITATION.cff TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(FILES stimuli/font/LICENSE RENAME copyright.font TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/looknext)
set(libraries core stimuli model data analysis io report sim video viewer experiments options cli)
list(TRANSFORM libraries PREPEND looknext_)
install(TARGETS ${libraries} EXPORT looknext-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/looknext)

# The public headers are looknext.hpp and those that it includes.
set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/looknext)
set(unread looknext.hpp)
while(unread)
  list(POP_FRONT unread header)
  list(APPEND public_headers ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${include_folder}/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} included REGEX "^#include \"")
  list(TRANSFORM included REPLACE "^#include \"(.*)\"" "\\1")
  list(APPEND unread ${included})
  list(REMOVE_ITEM unread ${public_headers})
endwhile()
# Two headers are also found under the paths that the manual of 0.1.0 gives.
file(CONFIGURE OUTPUT moved/report/plot.hpp CONTENT "#include <report/plot.hpp>\n")
file(CONFIGURE OUTPUT moved/results/reader.hpp CONTENT "#include <io/results/results.hpp>\n")
install(DIRECTORY ${PROJECT_BINARY_DIR}/moved/ DESTINATION ${include_folder}/analysis)

install(EXPORT looknext-targets NAMESPACE looknext:: DESTINATION ${package_folder})
write_basic_package_version_file(looknext-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/looknext-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/looknext-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DOCDIR}-dev)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}-dev)

# The Debian packages looknext, looknext-dev and python3-looknext. dpkg-shlibdeps finds the shared
# libraries, and packages.txt gives the rest.
function(packages_matching result pattern)
  file(STRINGS ${PROJECT_SOURCE_DIR}/packages.txt lines REGEX ${pattern})
  list(TRANSFORM lines REPLACE "^[a-z]+ " "")
  list(JOIN lines ", " joined)
  set(${result} ${joined} PARENT_SCOPE)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages.txt)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The looknext developers")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME looknext)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION science)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS "bash-completion, parallel, slurm-client")
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "Draws the displays of an experiment, lets a model of attention search them,\nand compares its eye movements with people's.")
packages_matching(programs "^run ")
# Debian's builds of gnuplot exclude each other, and any of them will do.
string(REPLACE gnuplot-nox "gnuplot-nox | gnuplot-x11 | gnuplot-qt"
       CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "${programs}")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME looknext-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
    "Headers, static libraries and a CMake package, for observers of your own.")
packages_matching(headers "^build .*(-dev|pkg-config)$")
string(REPLACE "libboost-test-dev, " "" headers "${headers}")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "looknext (= ${PROJECT_VERSION}), ${headers}")

if(LOOKNEXT_PYTHON)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-looknext)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
  set(CPACK_DEBIAN_PYTHON_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PYTHON_DESCRIPTION
      "The laboratory for Python, with pandas frames and observers that are functions.")
  math(EXPR next_minor "${python_minor} + 1")
  string(JOIN ", " CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS "looknext (= ${PROJECT_VERSION})"
         "python3 (>= 3.${python_minor}~)" "python3 (<< 3.${next_minor})"
         python3-numpy python3-pandas python3-tqdm)
endif()
include(CPack)

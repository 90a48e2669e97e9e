# Also installed, for find_package(looknext): static libraries bring their dependencies along.
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(Freetype REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG 1.6 REQUIRED)
find_package(SFML 2.5 REQUIRED COMPONENTS graphics window system)
find_package(TBB 2021 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(X11 REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
# gdk-pixbuf rather than OpenCV's codecs: it tells a picture's size before decoding it, returns
# errors instead of printing them, and does not load GDAL at the start of every command.
pkg_check_modules(gdk_pixbuf REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET nlopt)
pkg_check_modules(rsvg REQUIRED IMPORTED_TARGET librsvg-2.0>=2.54 cairo-pdf)

# Debian ships OpenCV's CMake package only with all of its modules, which is a gigabyte of
# dependencies. Four modules are enough, so they are found one by one.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs objdetect)
  if(TARGET OpenCV::${module})
    continue()
  endif()
  find_library(OPENCV_${module}_LIBRARY opencv_${module} REQUIRED)
  add_library(OpenCV::${module} UNKNOWN IMPORTED)
  set_target_properties(OpenCV::${module} PROPERTIES
                        IMPORTED_LOCATION ${OPENCV_${module}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
endforeach()

find_library(CSV_LIBRARY csv REQUIRED)

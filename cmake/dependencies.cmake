# Every library that is used. scripts/lib/packages.sh and packaging/conda name their packages, and
# server/python/setup.py those of the first group. common/tracing finds HarfBuzz and its font.

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# From version 22 only protobuf's own package file knows its dependencies; Debian 12's has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()

# Not every source of libraries has these. Without one, only its own feature is missing.
pkg_check_modules(hiredis_ssl IMPORTED_TARGET hiredis_ssl)
pkg_check_modules(liblo IMPORTED_TARGET liblo)
pkg_check_modules(qrencode IMPORTED_TARGET libqrencode)

if(NOT BOIDS_PROGRAMS)
  return()
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
# Its CMake package would also demand an HTTP server and client, which are not used.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

if(BOIDS_VIEWER)
  find_package(SFML 2.5 COMPONENTS audio graphics window system REQUIRED)
  find_package(OpenGL REQUIRED)
  find_package(X11 REQUIRED)
  pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
  if(NOT imgui_FOUND)
    # conda-forge has only a CMake package, which would demand Vulkan for a backend that is not used.
    find_library(BOIDS_IMGUI_LIBRARY imgui REQUIRED)
    find_path(BOIDS_IMGUI_INCLUDE imgui.h PATH_SUFFIXES imgui REQUIRED)
    add_library(PkgConfig::imgui INTERFACE IMPORTED)
    target_link_libraries(PkgConfig::imgui INTERFACE ${BOIDS_IMGUI_LIBRARY})
    target_include_directories(PkgConfig::imgui INTERFACE ${BOIDS_IMGUI_INCLUDE})
  endif()
  pkg_check_modules(openal REQUIRED IMPORTED_TARGET openal)
  pkg_check_modules(xkbcommon REQUIRED IMPORTED_TARGET xkbcommon)
endif()

# Compiler settings, and the two functions that declare the project's targets.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most files take longer to read their headers than to compile, so several are compiled as one.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(BOIDS_CCACHE ccache)
if(BOIDS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base directory, clones in different places share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${BOIDS_CCACHE})
endif()

if(BOIDS_SANITIZE)
  add_compile_options(-fsanitize=${BOIDS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Relocating the sanitizers' tables is half of a program's start, and the tests start many.
  add_link_options(-fsanitize=${BOIDS_SANITIZE} -no-pie)
  # The kernel has one source for up to eight lanes, so AVX2, AVX-512 and the baseline are enough here.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL)")
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway is held to NEON, which every ARM64 processor has. SVE's vectors have no fixed size, so the
  # kernel could not keep them in arrays. The second macro stops Highway 1.0 from asking for AES too.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
  # Otherwise g++ notes, in most files, that its version 9 passed pairs differently.
  add_compile_options(-Wno-psabi)
endif()

add_library(boids_options INTERFACE)
target_include_directories(boids_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(boids_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
  -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
  # A switch over an enumeration is how a table makes sure that it has every case.
  -Werror=switch
  # Leaving out a field that has a default is what designated initialisers are for.
  -Wno-missing-field-initializers
  # g++ 12 sees an impossible overlap inside std::string's operator+.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # A fused multiply-add rounds differently, and only some processors have one. Runs must repeat on
  # all of them, and inline geometry is shared between targets, so this holds for every target.
  -ffp-contract=off
  # Lets sqrt be one instruction. Results do not change.
  -fno-math-errno
  $<$<BOOL:${BOIDS_WERROR}>:-Werror>)

# Without SOURCES, a target has every .cpp file in its folder and below, but for those after EXCEPT.
macro(boids_find_sources)
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    list(REMOVE_ITEM arg_SOURCES "" ${arg_EXCEPT})
  endif()
endmacro()

# boids_library(NAME [SOURCES|EXCEPT files] [PUBLIC libraries] [PRIVATE libraries]) makes boids_NAME.
function(boids_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXCEPT;PUBLIC;PRIVATE")
  boids_find_sources()
  add_library(boids_${name} STATIC ${arg_SOURCES})
  target_link_libraries(boids_${name} PUBLIC ${arg_PUBLIC} PRIVATE boids_options ${arg_PRIVATE})
endfunction()

# boids_program(NAME [SOURCES|EXCEPT files] PRIVATE libraries)
function(boids_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;EXCEPT;PRIVATE")
  boids_find_sources()
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE boids_options ${arg_PRIVATE})
endfunction()

# The libraries of the module are always built so that it can link them. It then shares their
# objects with the server, and adding it to a build compiles only this folder.
if(NOT BOIDS_SANITIZE)
  foreach(name analysis core csv decoding font proto scenario session sim store_interfaces stream tracing wire)
    get_target_property(type boids_${name} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      set_target_properties(boids_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
      target_compile_options(boids_${name} PRIVATE -fno-semantic-interposition)
    endif()
  endforeach()
endif()

if(NOT BOIDS_PYTHON_ENGINE)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(boids-engine MODULE WITH_SOABI ${sources})
set_target_properties(boids-engine PROPERTIES
  OUTPUT_NAME _boids_engine LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(boids-engine PRIVATE boids_options boids_analysis boids_csv boids_decoding boids_scenario pybind11::headers)
# The libraries' symbols stay private, so that calls between them are direct.
target_link_options(boids-engine PRIVATE LINKER:--exclude-libs,ALL)
# module.cpp says why.
target_link_options(boids-engine PRIVATE LINKER:--wrap=__cxa_atexit)

# The content of the wheel. packaging/CMakeLists.txt installs the module with the programs.
if(NOT BOIDS_PROGRAMS)
  install(TARGETS boids-engine DESTINATION .)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION boids_engine.licences)
  install(FILES ${BOIDS_FONT_LICENCE} RENAME LICENSE-DejaVu DESTINATION boids_engine.licences)
endif()

boids_embed(shared ${PROJECT_SOURCE_DIR}/client/shared.json)
boids_library(viewer EXCEPT arguments.cpp main.cpp
  PUBLIC boids_recording sfml-graphics sfml-window sfml-system
  PRIVATE boids_cli boids_gallery boids_shared boids_tracing fmt::fmt nlohmann_json::nlohmann_json sfml-audio
          PkgConfig::imgui PkgConfig::openal PkgConfig::xkbcommon OpenGL::GL X11::X11)
# Nothing here reads the flags of floats, and heeding them keeps loops with a choice from vectorising.
target_compile_options(boids_viewer PRIVATE -fno-trapping-math)
# Xlib defines macros with common names.
set_source_files_properties(app/desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

boids_program(boids-viewer SOURCES arguments.cpp main.cpp PRIVATE boids_cli boids_viewer)

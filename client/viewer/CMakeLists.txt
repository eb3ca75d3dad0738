# The gallery shows the manual's picture of each built-in scenario, which is compiled in.
file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/server/scenario/builtin/*.toml)
set(embedded "")
set(picture_files "")
foreach(scenario ${scenarios})
  get_filename_component(name ${scenario} NAME_WE)
  set(picture ${PROJECT_SOURCE_DIR}/docs/images/${name}.png)
  if(EXISTS ${picture})
    string(MAKE_C_IDENTIFIER ${name} symbol)
    string(APPEND embedded "BOIDS_PICTURE(${symbol}, \"${name}\", \"${picture}\")\n")
    list(APPEND picture_files ${picture})
  endif()
endforeach()
configure_file(ui/dialogs/scenario_pictures.cpp.in scenario_pictures.cpp @ONLY)
set(pictures ${CMAKE_CURRENT_BINARY_DIR}/scenario_pictures.cpp)
set_source_files_properties(${pictures} PROPERTIES OBJECT_DEPENDS "${picture_files}")

boids_library(viewer
  SOURCES
    camera.cpp feed.cpp framing.cpp ${pictures}
    app/application.cpp app/desktop.cpp app/window.cpp app/world_screen.cpp
    draw/boid_geometry.cpp draw/inspection.cpp draw/marks.cpp draw/mist.cpp draw/painter.cpp
    draw/shapes.cpp draw/sky.cpp draw/sprites.cpp draw/strings.cpp draw/things.cpp draw/trails.cpp
    input/picking.cpp input/tool_controller.cpp
    live/boid_follower.cpp live/live_screen.cpp live/lobby.cpp live/pending_edits.cpp
    live/remote_session.cpp live/shared_view.cpp
    perspective/banking.cpp perspective/flock_sprites.cpp perspective/orbit.cpp
    perspective/posed_sprite.cpp perspective/scenery.cpp perspective/solids.cpp
    preferences/colours.cpp preferences/preference_file.cpp preferences/preferences.cpp
    preferences/suggestions.cpp
    replay/replay_screen.cpp
    sound/speaker.cpp sound/synth.cpp
    ui/bars.cpp ui/gui.cpp ui/help.cpp ui/icons.cpp ui/join.cpp ui/overlay.cpp ui/widgets.cpp
    ui/dialogs/dialog.cpp ui/dialogs/file_chooser.cpp ui/dialogs/gallery.cpp ui/dialogs/join_card.cpp
    ui/editor/code_box.cpp ui/editor/formula_editor.cpp
    ui/panel/inspect.cpp ui/panel/invites.cpp ui/panel/look.cpp ui/panel/panel.cpp
    ui/panel/parameter_controls.cpp ui/panel/people.cpp ui/panel/plots.cpp ui/panel/rules.cpp
    ui/panel/scenario_values.cpp ui/panel/world.cpp
    video/frame_sink.cpp video/video.cpp
  PUBLIC boids_recording sfml-graphics sfml-window sfml-system
  PRIVATE boids_cli fmt::fmt nlohmann_json::nlohmann_json sfml-audio PkgConfig::imgui PkgConfig::openal
          PkgConfig::xkbcommon OpenGL::GL X11::X11)
# Its many small files each take longer to read their headers than to compile.
set_target_properties(boids_viewer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
# Xlib defines macros with common names.
set_source_files_properties(app/desktop.cpp ${pictures} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

boids_program(boids-viewer SOURCES arguments.cpp main.cpp PRIVATE boids_cli boids_viewer)
set_target_properties(boids-viewer PROPERTIES UNITY_BUILD ON)

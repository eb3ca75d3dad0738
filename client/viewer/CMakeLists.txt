boids_embed(shared ${PROJECT_SOURCE_DIR}/client/shared.json)
boids_library(viewer
  SOURCES
    camera.cpp feed.cpp framing.cpp shared_data.cpp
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
    ui/bars.cpp ui/control_list.cpp ui/gui.cpp ui/help.cpp ui/icons.cpp ui/join.cpp ui/overlay.cpp ui/widgets.cpp
    ui/dialogs/dialog.cpp ui/dialogs/file_chooser.cpp ui/dialogs/gallery.cpp ui/dialogs/join_card.cpp
    ui/editor/code_box.cpp ui/editor/formula_editor.cpp
    ui/panel/inspect.cpp ui/panel/invites.cpp ui/panel/look.cpp ui/panel/panel.cpp
    ui/panel/parameter_controls.cpp ui/panel/people.cpp ui/panel/plots.cpp ui/panel/rules.cpp
    ui/panel/world.cpp
    video/frame_sink.cpp video/video.cpp
  PUBLIC boids_recording sfml-graphics sfml-window sfml-system
  PRIVATE boids_cli boids_gallery boids_shared fmt::fmt nlohmann_json::nlohmann_json sfml-audio PkgConfig::imgui
          PkgConfig::openal PkgConfig::xkbcommon OpenGL::GL X11::X11)
# Its many small files each take longer to read their headers than to compile.
set_target_properties(boids_viewer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
# Xlib defines macros with common names.
set_source_files_properties(app/desktop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

boids_program(boids-viewer SOURCES arguments.cpp main.cpp PRIVATE boids_cli boids_viewer)
set_target_properties(boids-viewer PROPERTIES UNITY_BUILD ON)

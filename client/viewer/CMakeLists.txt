boids_program(boids-viewer
  SOURCES
    display.cpp gui.cpp hand.cpp main.cpp overlay.cpp painter.cpp panel.cpp remote.cpp shapes.cpp
    sprites.cpp viewer.cpp
  PRIVATE
    boids_cli boids_sdk fmt::fmt sfml-graphics sfml-window sfml-system PkgConfig::imgui OpenGL::GL
    X11::X11)

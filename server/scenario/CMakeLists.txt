# The built-in scenarios are compiled in, in the order that they are listed to users.
set(entries "")
foreach(name murmuration classic bench two-species home-range follow-the-leader margins small-flocks
             big-flock pillar vision-rays hunt mill vicsek starlings bait-ball couzin migration
             informed particle-life show)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/builtin/${name}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND entries "Builtin{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_scenarios.inc CONTENT "@entries@" @ONLY)

boids_library(scenario
  SOURCES builtin.cpp cue_reader.cpp flat_toml.cpp reader.cpp toml_document.cpp writer.cpp
  PUBLIC boids_sim
  PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(boids_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

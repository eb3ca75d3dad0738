# The built-in scenarios are compiled in, with their titles, in the order that they are listed to users.
set(entries "")
foreach(entry
    "murmuration Murmuration" "classic The classic" "bench Benchmark" "two-species Two species"
    "home-range Home range" "follow-the-leader Follow the leader" "margins Margins"
    "small-flocks Small flocks" "big-flock One big ring" "pillar The pillar" "vision-rays Vision rays"
    "hunt The hunt" "mill The mill" "vicsek Vicsek's model" "starlings Starlings in 3D"
    "bait-ball Bait ball in 3D" "couzin Couzin's model in 3D" "migration Migration"
    "informed The informed few" "particle-life Particle life" "alarm Alarm in 3D"
    "epidemic An epidemic" "fireflies Fireflies" "ecosystem An ecosystem" "swarmalators Swarmalators"
    "words Words" "maze A maze" "show A timed show")
  string(REGEX MATCH "^([^ ]+) (.+)" entry "${entry}")
  set(name ${CMAKE_MATCH_1})
  set(title ${CMAKE_MATCH_2})
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/builtin/${name}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND entries "Builtin{\"${name}\", \"${title}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_scenarios.inc CONTENT "@entries@" @ONLY)

boids_library(scenario PUBLIC boids_sim PRIVATE boids_tracing tomlplusplus::tomlplusplus)
target_include_directories(boids_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

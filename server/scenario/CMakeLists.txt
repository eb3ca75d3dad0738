# The built-in scenarios are compiled in, with their titles, in the order that they are listed to users.
# An entry that ends with a colon is the heading of those that follow.
set(entries "")
foreach(entry
    "Showpieces:"
    "murmuration Murmuration" "starlings Starlings in 3D" "bait-ball Bait ball in 3D" "words Words" "maze A maze"
    "migration Migration" "particle-life Particle life" "show A timed show"
    "Games:"
    "hawks Hawks" "sheepdogs Sheepdogs" "pipers Pipers" "defend Defend the orchard"
    "Life:"
    "ecosystem An ecosystem" "epidemic An epidemic" "fireflies Fireflies" "alarm Alarm in 3D" "hunt The hunt"
    "informed The informed few" "two-species Two species" "home-range Home range"
    "Models from science:"
    "vicsek Vicsek's model" "couzin Couzin's model in 3D" "mill The mill" "swarmalators Swarmalators"
    "Basics:"
    "classic The classic" "follow-the-leader Follow the leader" "small-flocks Small flocks" "big-flock One big ring"
    "margins Margins" "pillar The pillar" "vision-rays Vision rays" "bench Benchmark")
  if(entry MATCHES "^(.+):$")
    set(group ${CMAKE_MATCH_1})
    continue()
  endif()
  string(REGEX MATCH "^([^ ]+) (.+)" entry "${entry}")
  set(name ${CMAKE_MATCH_1})
  set(title ${CMAKE_MATCH_2})
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/builtin/${name}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND entries "Builtin{\"${name}\", \"${title}\", \"${group}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_scenarios.inc CONTENT "@entries@" @ONLY)

boids_library(scenario PUBLIC boids_sim PRIVATE boids_tracing tomlplusplus::tomlplusplus)
target_include_directories(boids_scenario PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

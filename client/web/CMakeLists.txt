# Joins the page's files into one, as a string that the server compiles in. Each module comes after
# those that it imports.
set(script "")
foreach(name connection compact playback camera painter rules tools main)
  file(READ ${name}.js text)
  string(REGEX REPLACE "\nimport [^\n]*" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "${text}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.js)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS index.html style.css)
file(READ style.css style)
file(READ index.html page)
string(REPLACE "<link rel=\"stylesheet\" href=\"style.css\">" "<style>\n${style}</style>" page "${page}")
string(REPLACE " src=\"main.js\">" ">\n${script}" page "${page}")
file(CONFIGURE OUTPUT web_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

add_library(boids_web INTERFACE)
target_include_directories(boids_web SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})

# esbuild bundles the modules and the styles, and the server puts both into index.html. It only strips
# the types, so building needs no Node.js; scripts/lint checks them.
find_program(BOIDS_ESBUILD esbuild REQUIRED)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.ts *.css *.glsl)
list(APPEND inputs ${PROJECT_SOURCE_DIR}/client/shared.json)
# The page's tests use these two as well.
set(BOIDS_WEB_INPUTS ${inputs} CACHE INTERNAL "")
set(BOIDS_WEB_FLAGS --bundle --minify --target=es2022,safari15.4 --loader:.glsl=text --log-level=warning CACHE INTERNAL "")
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/page.js ${CMAKE_CURRENT_BINARY_DIR}/page.css)
add_custom_command(
  OUTPUT ${bundles}
  COMMAND ${BOIDS_ESBUILD} main.ts ${BOIDS_WEB_FLAGS} --outfile=${CMAKE_CURRENT_BINARY_DIR}/page.js
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${inputs}
  VERBATIM)
boids_embed(web ${CMAKE_CURRENT_SOURCE_DIR}/index.html ${bundles})

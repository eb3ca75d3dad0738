# The web page's tests run in Node.js, on its own test runner. esbuild bundles each with the page's modules that it uses.
# scripts/test installs the packages that they need, and puts them on NODE_PATH.
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.js)
file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} browser/*_test.js unit/*_test.js)
set(entries ${tests} networks.js bench/measure.js bench/meter.js)
list(TRANSFORM entries REPLACE "[.]js$" ".cjs" OUTPUT_VARIABLE bundles)
add_custom_command(
  OUTPUT ${bundles} bench/in_browser.js
  COMMAND ${BOIDS_ESBUILD} ${entries} --bundle --platform=node --packages=external --sourcemap=inline --log-level=warning
          --out-extension:.js=.cjs --outdir=${CMAKE_CURRENT_BINARY_DIR}
  COMMAND ${BOIDS_ESBUILD} bench/in_browser.js ${BOIDS_WEB_FLAGS} --outdir=${CMAKE_CURRENT_BINARY_DIR}/bench
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${inputs} ${BOIDS_WEB_INPUTS}
  VERBATIM)
add_custom_target(boids-web-tests ALL DEPENDS ${bundles})
add_dependencies(boids-web-tests boids-server boidsctl)
if(BOIDS_VIEWER)
  add_dependencies(boids-web-tests boids-viewer)
endif()

foreach(test ${tests})
  string(REGEX REPLACE "(.*)/(.*)_test.js" "Web.\\1.\\2" name ${test})
  string(REPLACE ".js" ".cjs" bundle ${test})
  add_test(NAME ${name} COMMAND node --enable-source-maps ${bundle})
  set_tests_properties(${name} PROPERTIES
    LABELS web SKIP_RETURN_CODE 77 ENVIRONMENT BOIDS_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

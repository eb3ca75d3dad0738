# What `cmake --install` installs, and the Debian packages that CPack makes of it.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

function(install_program name component)
  install(TARGETS ${name} COMPONENT ${component})
  install(FILES completion.bash RENAME ${name} COMPONENT ${component}
    DESTINATION ${data}/bash-completion/completions)
  # Each program writes its own manual page, from the same declarations as its --help.
  # The last one is removed first, since an install with sudo leaves it as root's.
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${name}.1)
  install(CODE "
    file(REMOVE [[${page}.gz]])
    execute_process(COMMAND [[${CMAKE_COMMAND}]] -E env BOIDS_MANUAL_PAGE=1 [[$<TARGET_FILE:${name}>]]
                    COMMAND gzip -9n OUTPUT_FILE [[${page}.gz]] COMMAND_ERROR_IS_FATAL ANY)"
    COMPONENT ${component})
  install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
install_program(boids-server server)
install_program(boidsctl server)
install(DIRECTORY ../proto/boids DESTINATION ${data}/boids/proto)
install(DIRECTORY ../client/examples DESTINATION ${data}/boids USE_SOURCE_PERMISSIONS FILES_MATCHING PATTERN *.py)
install(DIRECTORY ${PROJECT_BINARY_DIR}/python/boids DESTINATION ${data}/boids/python PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../server/scenario/library DESTINATION ${data}/boids)
# The manual, with what it links to.
install(DIRECTORY ../docs DESTINATION ${data}/doc/boids-server)
install(DIRECTORY ../proto/boids DESTINATION ${data}/doc/boids-server/proto)
install(DIRECTORY ../server/scenario/library DESTINATION ${data}/doc/boids-server/server/scenario)
foreach(file README.md CHANGELOG.md LICENSE
             client/examples/binder.py client/examples/chase.py client/examples/fit_weights.py
             client/examples/published.py client/examples/sweep.py client/examples/train_hawk.py
             client/web/flock/compact.ts packaging/conda/build.yml packaging/conda/test-tools.yml
             scripts/lib/packages.sh
             tests/bench/baseline.hpp tests/e2e/python/compact_decoder.py)
  get_filename_component(folder doc/boids-server/${file} DIRECTORY)
  install(FILES ../${file} DESTINATION ${data}/${folder})
endforeach()
install(FILES ../LICENSE RENAME copyright DESTINATION ${data}/doc/boids-server)
# The server has a font compiled in, whose licence must go with it.
install(FILES ${BOIDS_FONT_LICENCE} RENAME copyright-DejaVu DESTINATION ${data}/doc/boids-server)
# The unit names the program's whole path, which is known only now.
install(CODE "configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/boids-server.service.in]]
                             [[${CMAKE_CURRENT_BINARY_DIR}/boids-server.service]] @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/boids-server.service DESTINATION lib/systemd/system)

if(BOIDS_VIEWER)
  install_program(boids-viewer viewer)
  install(FILES boids-viewer.desktop DESTINATION ${data}/applications COMPONENT viewer)
  install(FILES boids-viewer.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT viewer)
  install(FILES boids-viewer.xml DESTINATION ${data}/mime/packages COMPONENT viewer)
  install(FILES ../LICENSE RENAME copyright DESTINATION ${data}/doc/boids-viewer COMPONENT viewer)
endif()

# The engine's module is for one version of Python, so the server's package does not have it.
if(BOIDS_PYTHON_ENGINE)
  install(TARGETS boids-engine DESTINATION lib/boids COMPONENT engine)
  # A link beside the package, so that one PYTHONPATH finds both.
  get_directory_property(python_tag DIRECTORY ../server/python DEFINITION Python_SOABI)
  set(module _boids_engine.${python_tag}.so)
  file(RELATIVE_PATH way /${data}/boids/python /lib/boids)
  file(CREATE_LINK ${way}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module} DESTINATION ${data}/boids/python COMPONENT engine)
  install(FILES ../LICENSE RENAME copyright DESTINATION ${data}/doc/boids-engine COMPONENT engine)

  get_directory_property(minor DIRECTORY ../server/python DEFINITION Python_VERSION_MINOR)
  set(CPACK_DEBIAN_ENGINE_DESCRIPTION "The engine as a Python module, for boids.World.")
  set(CPACK_DEBIAN_ENGINE_PACKAGE_DEPENDS
    "boids-server (= ${PROJECT_VERSION}), python3.${minor}, python3-numpy, python3-protobuf, python3-websocket")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Boids authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A shared flocking simulation")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
# Left to itself, CPack would ignore the name and the settings of a component that is the only one.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, and boidsctl to steer it. Neither needs a graphics library.")
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS init-system-helpers)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The viewer, which shows a server's flock or a recording.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_VIEWER_PACKAGE_SUGGESTS "boids-server, ffmpeg, xvfb")
include(CPack)

# The package with its generated bindings, in the build tree's folder `python`, for use without pip.
file(GLOB modules CONFIGURE_DEPENDS boids/*.py boids/py.typed)
file(GLOB schemas ${PROJECT_SOURCE_DIR}/proto/boids/v1/*.proto)
set(folder ${PROJECT_BINARY_DIR}/python)
set(release ${CMAKE_CURRENT_BINARY_DIR}/release.py)
file(CONFIGURE OUTPUT ${release} CONTENT "RELEASE = '${PROJECT_VERSION}'\n")
add_custom_command(
  OUTPUT ${folder}/boids/v1/__init__.py
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/boids
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/boids
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${folder}/boids
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --python_out ${folder} --pyi_out ${folder} ${schemas}
  COMMAND ${CMAKE_COMMAND} -E copy ${release} ${folder}/boids/v1/__init__.py
  DEPENDS ${modules} ${schemas} ${release}
  VERBATIM)
add_custom_target(boids-python ALL DEPENDS ${folder}/boids/v1/__init__.py)

file(GLOB schemas boids/v1/*.proto)
set(generated)
foreach(name world game agents hosting requests protocol stored recording)
  set(schema ${CMAKE_CURRENT_SOURCE_DIR}/boids/v1/${name}.proto)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/boids/v1/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR} ${schema}
    DEPENDS ${schemas}
    VERBATIM)
  list(APPEND generated ${stem}.pb.cc)
endforeach()

# Generated code is not held to the project's warnings.
add_library(boids_proto STATIC ${generated})
set_target_properties(boids_proto PROPERTIES UNITY_BUILD OFF)
target_include_directories(boids_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(boids_proto PUBLIC protobuf::libprotobuf)

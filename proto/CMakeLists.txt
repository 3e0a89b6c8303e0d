find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)
set(services ${protos})
list(FILTER services INCLUDE REGEX _service)
list(TRANSFORM protos REPLACE proto$ pb.cc OUTPUT_VARIABLE message_sources)
list(TRANSFORM services REPLACE proto$ grpc.pb.cc OUTPUT_VARIABLE service_sources)
set(sources ${message_sources} ${service_sources})
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
list(TRANSFORM sources REPLACE cc$ h OUTPUT_VARIABLE headers)

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND ${PROTOC} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
  COMMAND ${PROTOC} --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${services}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

# Generated headers are included as "tripfleet/v1/job.pb.h".
tripfleet_library(proto FOLDERS . DEPS common)
target_sources(proto PRIVATE ${sources})
target_include_directories(proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

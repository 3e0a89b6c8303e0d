# Links every dependency from its static archive, so that the executable needs only glibc. The
# distributions' imported gRPC:: and absl:: targets are shared libraries.
find_package(Threads REQUIRED)

function(find_archives out)
  foreach(name ${ARGN})
    find_library(ARCHIVE_${name} lib${name}.a REQUIRED)
    list(APPEND found ${ARCHIVE_${name}})
  endforeach()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

find_archives(archives
  grpc++_reflection grpc++ grpc gpr upb address_sorting protobuf re2 cares
  ssl crypto crypt z zstd sqlite3 event_extra event_pthreads event_core absl_base)
cmake_path(GET ARCHIVE_absl_base PARENT_PATH absl_folder)
file(GLOB absl_archives ${absl_folder}/libabsl_*.a)
list(APPEND archives ${absl_archives})
list(REMOVE_DUPLICATES archives)

add_library(third_party INTERFACE)
target_link_libraries(third_party INTERFACE
  "$<LINK_GROUP:RESCAN,${archives}>" Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(third_party INTERFACE -static-libstdc++ -static-libgcc LINKER:--gc-sections)

# The S-box generator needs only the standard library. Build it with `./dev build sbox_search`.
file(GLOB sources CONFIGURE_DEPENDS sbox/*.cc)
add_library(sbox STATIC ${sources})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(sbox PRIVATE -mpopcnt)
endif()

add_executable(sbox_search sbox_search.cc)
target_link_libraries(sbox_search PRIVATE sbox)

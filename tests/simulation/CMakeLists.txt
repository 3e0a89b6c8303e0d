file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(simulation ${sources})
target_link_libraries(simulation PRIVATE coordinator worker)
add_test(NAME simulation COMMAND simulation --seeds 300)

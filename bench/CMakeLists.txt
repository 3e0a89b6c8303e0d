file(GLOB sources CONFIGURE_DEPENDS fleet/*.cc)
add_executable(fleet_bench ${sources})
target_link_libraries(fleet_bench PRIVATE coordinator worker)
if(BUILD_TESTING)
  # Small runs, so that the benchmarks keep working.
  add_test(NAME fleet_bench.workers COMMAND fleet_bench workers 20 2)
  add_test(NAME fleet_bench.hits COMMAND fleet_bench hits 20000)
endif()

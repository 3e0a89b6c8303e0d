tripfleet_library(cli FOLDERS client commands job output parser system
  DEPS access common coordinator kernels proto worker)

add_executable(tripfleet main.cc arc4random.cc)
target_link_libraries(tripfleet PRIVATE cli)

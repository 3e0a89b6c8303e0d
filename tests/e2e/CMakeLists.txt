find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_test(NAME e2e.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(e2e.${name} PROPERTIES
    ENVIRONMENT TRIPFLEET=$<TARGET_FILE:tripfleet> TIMEOUT 600)
endforeach()

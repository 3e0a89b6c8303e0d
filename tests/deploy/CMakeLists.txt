find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_test(NAME deploy.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # A module that needs a tool needs it for all its tests, so a skip hides no failure.
  set_tests_properties(deploy.${name} PROPERTIES
    ENVIRONMENT "TRIPFLEET=$<TARGET_FILE:tripfleet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=" TIMEOUT 600)
endforeach()

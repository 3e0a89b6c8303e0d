# tripfleet_library(NAME FOLDERS folder... [DEPS target...])
# A static library of every .cc file in the folders.
function(tripfleet_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;DEPS" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.cc)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${arg_DEPS} third_party)
endfunction()

# tripfleet_test(NAME [DEPS target...])
# A GoogleTest executable of every .cc file in the current folder.
function(tripfleet_test name)
  cmake_parse_arguments(arg "" "" "DEPS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  # Test bodies compile three times faster unoptimised, and the code under test stays optimised.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${arg_DEPS} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

# tripfleet_python_tests(PREFIX [PROPERTY value...])
# A test of the executable for every *_test.py in the current folder. Each can import tests/e2e.
function(tripfleet_python_tests prefix)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  file(GLOB modules CONFIGURE_DEPENDS *_test.py)
  foreach(module ${modules})
    cmake_path(GET module STEM name)
    add_test(NAME ${prefix}.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${prefix}.${name} PROPERTIES TIMEOUT 600 ${ARGN}
      ENVIRONMENT "TRIPFLEET=$<TARGET_FILE:tripfleet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
  endforeach()
endfunction()

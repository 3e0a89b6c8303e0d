tripfleet_test(dashboard_test DEPS coordinator)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name http_test page_test)
  add_test(NAME dashboard.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(dashboard.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "TRIPFLEET=$<TARGET_FILE:tripfleet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e"
    SKIP_REGULAR_EXPRESSION "skipped 'no chromium")
endforeach()

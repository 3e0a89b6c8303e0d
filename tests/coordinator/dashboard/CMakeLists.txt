tripfleet_test(dashboard_test DEPS coordinator)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name http_test page_test)
  add_test(NAME dashboard.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
# A small run, so that the benchmark keeps working.
add_test(NAME dashboard.bench COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/dashboard.py
  --build ${PROJECT_BINARY_DIR} --workers 60 --at-once 30 --hits 100 --rounds 1)

set_tests_properties(dashboard.http_test dashboard.page_test dashboard.bench PROPERTIES
  ENVIRONMENT "TRIPFLEET=$<TARGET_FILE:tripfleet>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e"
  SKIP_REGULAR_EXPRESSION "no chromium on PATH" TIMEOUT 600)

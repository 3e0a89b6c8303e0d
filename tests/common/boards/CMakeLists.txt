tripfleet_test(boards_test DEPS common)
target_compile_definitions(boards_test PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

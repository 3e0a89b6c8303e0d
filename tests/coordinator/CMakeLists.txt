tripfleet_test(coordinator_test DEPS rig worker)
set_source_files_properties(store_test.cc PROPERTIES
  COMPILE_DEFINITIONS SCHEMA_1_SQL="${CMAKE_CURRENT_SOURCE_DIR}/schema_1.sql")

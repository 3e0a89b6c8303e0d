if(NOT TRIPFLEET_CUDA)
  return()
endif()
add_library(old_driver SHARED libcuda.cc)
set_target_properties(old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_test(NAME OldDriver COMMAND sh -c "\"$0\" search Tok 2>&1; echo \"exit $?\"" $<TARGET_FILE:tripfleet>)
set_tests_properties(OldDriver PROPERTIES
  ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR};XDG_STATE_HOME=${CMAKE_CURRENT_BINARY_DIR}"
  PASS_REGULAR_EXPRESSION "^[^\n]*CUDA 11.4, which is too old[^\n]*--devices cpu.\nexit 3\n$")

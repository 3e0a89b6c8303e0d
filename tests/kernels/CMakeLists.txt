tripfleet_test(kernels_test DEPS kernels)

foreach(target avx2 avx512)
  if(TARGET kernels_${target})
    add_test(NAME TargetSymbols.${target} COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/target_symbols_test.sh ${target}
        $<TARGET_OBJECTS:kernels_${target}>)
  endif()
endforeach()

if(TRIPFLEET_CUDA)
  add_test(NAME InnerLoops
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/inner_loop_test.py $<TARGET_FILE:kernels>)
  set_tests_properties(InnerLoops PROPERTIES SKIP_RETURN_CODE 77)
endif()

tripfleet_test(pattern_test DEPS common)

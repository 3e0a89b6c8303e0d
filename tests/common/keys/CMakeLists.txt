tripfleet_test(keys_test DEPS common)

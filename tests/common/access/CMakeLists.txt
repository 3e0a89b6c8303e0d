tripfleet_test(access_test DEPS access)

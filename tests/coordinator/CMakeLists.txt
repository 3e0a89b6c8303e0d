tripfleet_test(coordinator_test DEPS rig worker)

tripfleet_test(cli_test DEPS cli)

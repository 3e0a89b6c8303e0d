# A module that needs a tool needs it for all its tests, so it is skipped or run as a whole.
tripfleet_python_tests(deploy SKIP_REGULAR_EXPRESSION "OK .skipped=")

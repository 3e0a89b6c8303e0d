tripfleet_python_tests(e2e)

tripfleet_test(kernels_test DEPS kernels)

tripfleet_test(des_test DEPS kernels sbox)

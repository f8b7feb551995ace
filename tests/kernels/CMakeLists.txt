cp_tests(cp_host_kernels)

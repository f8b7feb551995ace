cp_tests(cp_verify)

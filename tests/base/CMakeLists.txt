cp_tests(cp_base)

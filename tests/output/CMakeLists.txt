cp_tests(cp_output)

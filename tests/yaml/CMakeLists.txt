cp_tests(cp_yaml)

cp_tests(cp_policy)

cp_tests(cp_model)

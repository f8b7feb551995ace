cp_tests(cp_schedule cp_model)

cp_tests(cp_logs cp_model)

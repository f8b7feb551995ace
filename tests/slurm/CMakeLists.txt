cp_tests(cp_run_support)

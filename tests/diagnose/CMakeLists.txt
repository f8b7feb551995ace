cp_tests(cp_diagnose)

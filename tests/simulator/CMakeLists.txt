cp_tests(cp_simulator)

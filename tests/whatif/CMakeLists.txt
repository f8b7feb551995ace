cp_tests(cp_whatif)

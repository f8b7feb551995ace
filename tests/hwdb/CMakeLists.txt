cp_tests(cp_hwdb)

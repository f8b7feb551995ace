cp_tests(cp_table)

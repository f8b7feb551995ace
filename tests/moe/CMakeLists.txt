cp_tests(cp_moe cp_transformer)

cp_tests(cp_step cp_workload cp_cli_support)

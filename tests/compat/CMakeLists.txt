# What later versions must keep: the files in v1/, and the command line.

cp_tests(cp_tuner_support cp_run_support cp_workload cp_moe cp_step_calibrate cp_exchange_calibrate)

cp_library(cp_tune LINKS cp_table cp_tuner_pack cp_workload cp_calibrate_logs)
add_subdirectory(script)

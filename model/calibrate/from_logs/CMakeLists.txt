cp_library(cp_calibrate_logs LINKS cp_calibrate cp_logs)

cp_library(cp_compare LINKS cp_logs cp_score cp_workload)

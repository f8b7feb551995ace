cp_library(cp_whatif LINKS cp_policy cp_workload)

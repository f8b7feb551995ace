cp_library(cp_search LINKS cp_workload)

cp_library(cp_run LINKS cp_launch m)

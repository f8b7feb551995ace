cp_library(cp_run LINKS cp_launch cp_model m)

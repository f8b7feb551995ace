cp_library(cp_probe LINKS cp_run)

cp_library(cp_diagnose LINKS cp_verify)

cp_library(cp_score LINKS cp_hwdb)

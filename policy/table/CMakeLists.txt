cp_library(cp_table LINKS cp_policy)

cp_library(cp_tune LINKS cp_policy)

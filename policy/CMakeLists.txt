cp_library(cp_policy LINKS cp_model)

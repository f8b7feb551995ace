cp_library(cp_exchange LINKS cp_model)

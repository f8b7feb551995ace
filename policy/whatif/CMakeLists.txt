cp_library(cp_whatif LINKS cp_table cp_search)

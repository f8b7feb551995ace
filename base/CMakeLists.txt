cp_library(cp_base LINKS m)

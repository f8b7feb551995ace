cp_library(cp_schedule DIRS . builders LINKS cp_base)

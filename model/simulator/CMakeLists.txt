cp_library(cp_simulator LINKS cp_model cp_schedule)

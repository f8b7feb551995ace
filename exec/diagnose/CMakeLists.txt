cp_library(cp_diagnose DIRS . fleet job LINKS cp_verify cp_tune_script)
add_subdirectory(trace)

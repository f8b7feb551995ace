cp_library(cp_diagnose LINKS cp_verify)
add_subdirectory(trace)

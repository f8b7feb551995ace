cp_library(cp_base LINKS m)
add_subdirectory(output)

cp_library(cp_base LINKS m)
add_subdirectory(output)
add_subdirectory(yaml)

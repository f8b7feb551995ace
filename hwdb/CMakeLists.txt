cp_library(cp_hwdb DIRS loader measurements LINKS cp_yaml)
cp_embed(cp_hwdb cp_builtin_platforms platforms)
add_subdirectory(logs)
add_subdirectory(import)

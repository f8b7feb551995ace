include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

cp_library(cp_hwdb LINKS cp_base PkgConfig::YAML)
cp_embed(cp_hwdb cp_builtin_platforms platforms)
add_subdirectory(logs)
add_subdirectory(import)

cp_library(cp_policy LINKS cp_model)
cp_embed(cp_policy cp_shipped_rules ${PROJECT_SOURCE_DIR}/configs/rules)
add_subdirectory(table)
add_subdirectory(tuner)

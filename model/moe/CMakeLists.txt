cp_library(cp_moe LINKS cp_model)
cp_embed(cp_moe cp_shipped_moe_fits ${PROJECT_SOURCE_DIR}/hwdb/profiles/moe)
add_subdirectory(calibrate)

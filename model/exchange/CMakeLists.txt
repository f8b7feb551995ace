cp_library(cp_exchange LINKS cp_model)
cp_embed(cp_exchange cp_shipped_exchange_profiles ${PROJECT_SOURCE_DIR}/hwdb/profiles/exchange)
add_subdirectory(calibrate)

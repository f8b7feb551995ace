cp_library(cp_step LINKS cp_model cp_transformer cp_exchange)
cp_embed(cp_step cp_shipped_stacks ${PROJECT_SOURCE_DIR}/configs/stacks)
cp_embed(cp_step cp_shipped_step_profiles ${PROJECT_SOURCE_DIR}/hwdb/profiles/step)
add_subdirectory(calibrate)

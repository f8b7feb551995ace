cp_library(cp_step LINKS cp_model cp_transformer cp_exchange)
cp_embed(cp_step cp_shipped_stacks ${PROJECT_SOURCE_DIR}/configs/stacks)

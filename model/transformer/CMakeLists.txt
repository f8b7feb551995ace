cp_library(cp_transformer LINKS cp_hwdb PkgConfig::JANSSON)
cp_embed(cp_transformer cp_shipped_models ${PROJECT_SOURCE_DIR}/configs/models)
cp_embed(cp_transformer cp_shipped_spellings ${PROJECT_SOURCE_DIR}/configs/models/spellings)

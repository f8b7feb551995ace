cp_library(cp_exchange_policy LINKS cp_exchange cp_policy)
cp_embed(cp_exchange_policy cp_shipped_exchanges ${PROJECT_SOURCE_DIR}/configs/exchange)

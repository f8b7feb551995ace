cp_library(cp_moe_policy LINKS cp_moe cp_policy cp_transformer)

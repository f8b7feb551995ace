cp_library(cp_verify LINKS cp_logs cp_policy cp_score)

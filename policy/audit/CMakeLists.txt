cp_library(cp_audit LINKS cp_tuner_host)

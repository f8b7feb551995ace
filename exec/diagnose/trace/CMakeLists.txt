cp_library(cp_diagnose_traces LINKS cp_diagnose cp_table cp_traces)

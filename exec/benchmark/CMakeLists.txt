cp_library(cp_benchmark LINKS cp_probe cp_profiler cp_policy cp_output cp_verify)

cp_library(cp_profiler LINKS cp_base PkgConfig::JANSSON)

cp_library(cp_logs LINKS cp_hwdb PkgConfig::JANSSON)

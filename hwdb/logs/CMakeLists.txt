cp_library(cp_logs DIRS . formats LINKS cp_hwdb PkgConfig::JANSSON)

cp_library(cp_logs DIRS . formats job LINKS cp_hwdb PkgConfig::JANSSON)

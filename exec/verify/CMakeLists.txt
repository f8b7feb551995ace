cp_library(cp_verify LINKS cp_logs cp_calibrate PkgConfig::GSL)

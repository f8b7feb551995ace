find_package(Threads REQUIRED)
cp_library(cp_calibrate LINKS cp_model cp_score PkgConfig::GSL Threads::Threads)

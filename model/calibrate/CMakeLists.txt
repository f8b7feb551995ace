find_package(Threads REQUIRED)
cp_library(cp_calibrate LINKS cp_model PkgConfig::GSL Threads::Threads)

find_package(Threads REQUIRED)
cp_library(cp_table LINKS cp_policy Threads::Threads)

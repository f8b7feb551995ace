find_package(Threads REQUIRED)
cp_library(cp_api DIRS . batch LINKS cp_output cp_policy cp_moe_policy cp_table Threads::Threads)

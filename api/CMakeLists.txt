# cp_api answers requests, for the program and for libcollplan alike.
find_package(Threads REQUIRED)
cp_library(cp_api DIRS . batch
           LINKS cp_compare cp_exchange_policy cp_output cp_step cp_logs cp_moe_policy cp_table_export cp_table_foreign cp_whatif Threads::Threads)

add_subdirectory(public)
add_subdirectory(python)

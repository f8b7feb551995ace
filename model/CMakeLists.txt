cp_library(cp_model DIRS . nccl algorithms LINKS cp_hwdb)
add_subdirectory(calibrate)

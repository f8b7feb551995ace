cp_library(cp_model DIRS . nccl algorithms algorithms/neuron algorithms/host LINKS cp_hwdb)
add_subdirectory(calibrate)
add_subdirectory(schedule)
add_subdirectory(simulator)

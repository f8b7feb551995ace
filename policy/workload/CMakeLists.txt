cp_library(cp_workload LINKS cp_step cp_logs)
cp_embed(cp_workload cp_shipped_workloads ${PROJECT_SOURCE_DIR}/configs/workloads)
add_subdirectory(trace)

cp_library(cp_workload LINKS cp_model cp_transformer cp_logs)
cp_embed(cp_workload cp_shipped_workloads ${PROJECT_SOURCE_DIR}/configs/workloads)

# This is apart from cp_workload, because libcollplan must not link the readers of traces.
cp_library(cp_workload_trace LINKS cp_workload cp_traces)

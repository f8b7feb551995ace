cp_library(cp_host_kernels)

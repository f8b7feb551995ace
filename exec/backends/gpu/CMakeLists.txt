# What the modules that use CUDA have in common. Each adds the runtime, or in tests a double of it.
if(TARGET cp_cuda_headers)
  cp_library(cp_gpu LINKS cp_base cp_cuda_headers Threads::Threads)
endif()

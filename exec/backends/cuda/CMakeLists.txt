if(TARGET cp_cuda_headers)
  cp_kernel_module(cuda)
endif()

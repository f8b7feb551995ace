if(TARGET cp_cuda_headers AND NCCL_INCLUDE_DIR)
  cp_module(nccl LINKS cp_gpu cp_hwdb ${CMAKE_DL_LIBS})
  target_include_directories(cp_nccl_objects SYSTEM PUBLIC ${NCCL_INCLUDE_DIR})
  target_compile_definitions(cp_nccl_objects PRIVATE _GNU_SOURCE) # dladdr(), dlinfo(), memfd_create()
  # The name by which NCCL finds the module again, as a plugin: see plugins.h.
  target_link_options(cp_nccl_objects INTERFACE LINKER:-soname,libcollplan-nccl.so)
  target_link_libraries(cp_nccl_module PRIVATE cp_cuda_runtime)
endif()

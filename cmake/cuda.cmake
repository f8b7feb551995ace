# Looks for the CUDA toolkit. If it is found, these targets exist:
#   cp_cuda_headers   enough to compile host code
#   cp_cuda_runtime   the runtime library
# CMake's CUDA language is not enabled: that takes seconds, and there is one file to compile.

option(COLLPLAN_CUDA "Build the GPU backends, if the CUDA toolkit is installed" ON)
option(COLLPLAN_CUDA_SHARED_RUNTIME "Link the CUDA runtime dynamically" OFF)
set(COLLPLAN_CUDA_ARCHITECTURES 80 90 100 103 CACHE STRING
    "Compute capabilities to compile the kernels for, oldest first; with none, only host code is built")

if(COLLPLAN_CUDA)
  find_package(CUDAToolkit 12.5 QUIET)
endif()
if(NOT COLLPLAN_CUDA OR NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
  return()
endif()

find_package(Threads REQUIRED)
add_library(cp_cuda_headers INTERFACE)
target_include_directories(cp_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

add_library(cp_cuda_runtime INTERFACE)
if(COLLPLAN_CUDA_SHARED_RUNTIME)
  target_link_libraries(cp_cuda_runtime INTERFACE CUDA::cudart stdc++)
else()
  target_link_libraries(cp_cuda_runtime INTERFACE CUDA::cudart_static stdc++)
  # NCCL has a copy of its own, which must not be mixed with ours.
  target_link_options(cp_cuda_runtime INTERFACE LINKER:--exclude-libs,libcudart_static.a)
endif()

find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV NCCL_HOME PATH_SUFFIXES include)

# cp_kernel_module(NAME): a module that links the kernels. Without them, only its objects.
function(cp_kernel_module name)
  if(COLLPLAN_CUDA_ARCHITECTURES)
    cp_module(${name} LINKS cp_gpu)
    target_link_libraries(cp_${name}_module PRIVATE cp_cuda_kernels)
  else()
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_library(cp_${name}_objects OBJECT ${sources})
    target_link_libraries(cp_${name}_objects PUBLIC cp_gpu)
  endif()
endfunction()

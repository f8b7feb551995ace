if(NOT TARGET cp_cuda_runtime OR NOT COLLPLAN_CUDA_ARCHITECTURES)
  return()
endif()

execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
foreach(sm IN LISTS COLLPLAN_CUDA_ARCHITECTURES)
  if(known MATCHES "sm_${sm}\n")
    list(APPEND codes --generate-code=arch=compute_${sm},code=sm_${sm})
    set(newest ${sm})
  else()
    message(STATUS "CUDA ${CUDAToolkit_VERSION} does not know sm_${sm}, which is left out")
  endif()
endforeach()
if(NOT codes)
  message(FATAL_ERROR "nvcc knows none of COLLPLAN_CUDA_ARCHITECTURES: ${COLLPLAN_CUDA_ARCHITECTURES}")
endif()
# The driver compiles this for GPUs newer than any of those.
list(APPEND codes --generate-code=arch=compute_${newest},code=compute_${newest})

# ptxas.log keeps each kernel's registers and spills, and is shown only on failure. The PTX and
# the cubins are kept for the test of the fences.
file(GLOB headers CONFIGURE_DEPENDS *.cuh *.h)
add_custom_command(
  OUTPUT kernels.o
  BYPRODUCTS ptxas.log
  COMMAND sh -c [["$@" 2>ptxas.log || { cat ptxas.log; exit 1; }]] sh
          ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -O2 ${codes} --resource-usage --keep
          -Xcompiler=-fPIC,-fvisibility=hidden -I${PROJECT_SOURCE_DIR}
          -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.o
  DEPENDS kernels.cu ${headers} ${PROJECT_SOURCE_DIR}/base/element.h
  COMMENT "Compiling the CUDA kernels"
  VERBATIM)

add_library(cp_cuda_kernels STATIC ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
set_target_properties(cp_cuda_kernels PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(cp_cuda_kernels INTERFACE cp_cuda_headers cp_cuda_runtime)

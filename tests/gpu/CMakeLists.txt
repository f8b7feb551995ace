# GPU code is tested three ways: on a GPU if there is one; the kernels on CPU threads (shim/); and
# the host code against doubles of CUDA and NCCL (doubles/).

if(NOT TARGET cp_cuda_headers)
  add_test(NAME gpu COMMAND sh -c "echo 'skipped: built without the CUDA toolkit'; exit 77")
  set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

set(backends ${PROJECT_SOURCE_DIR}/exec/backends)
set(check_sources check_kernels.c ${backends}/cuda/group.c ${backends}/cuda/workspace.c
    ${backends}/gpu/driver.c ${backends}/gpu/runtime.c ${PROJECT_SOURCE_DIR}/base/error.c)
file(GLOB cuda_double_sources CONFIGURE_DEPENDS doubles/cuda_*.c)

if(COLLPLAN_CUDA_ARCHITECTURES)
  add_executable(gpu_kernels check_kernels.c)
  target_link_libraries(gpu_kernels PRIVATE cp_cuda_objects cp_cuda_kernels)
  add_test(NAME gpu_kernels COMMAND gpu_kernels)
  set_tests_properties(gpu_kernels PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK gpu)
  add_test(NAME gpu_fences
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_fences ${PROJECT_BINARY_DIR}/kernels/cuda)
endif()

# nvcc needs a C++ compiler, so there is one.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE -O1)
set(CMAKE_CXX_FLAGS_DEBUG -g1)
set_source_files_properties(shim/kernels.cu PROPERTIES LANGUAGE CXX)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-unknown-pragmas;-fno-exceptions;-fno-strict-aliasing>")
if(COLLPLAN_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
endif()

# ThreadSanitizer cannot join the other sanitizers, and some kernels' address layouts defeat it.
include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_runs("int main(void) { return 0; }" HAVE_THREAD_SANITIZER)
if(HAVE_THREAD_SANITIZER AND NOT COLLPLAN_SANITIZE)
  add_executable(gpu_shim ${check_sources} ${cuda_double_sources} shim/kernels.cu)
  target_compile_options(gpu_shim PRIVATE -fsanitize=thread -g1)
  target_link_options(gpu_shim PRIVATE -fsanitize=thread)
  target_link_libraries(gpu_shim PRIVATE cp_cuda_headers Threads::Threads m)
  add_test(NAME gpu_shim_barriers
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/remove_barriers $<TARGET_FILE:gpu_shim>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/kernels/cuda)
else()
  add_executable(gpu_shim check_kernels.c)
  target_link_libraries(gpu_shim PRIVATE cp_cuda_objects cp_shim_kernels)
  add_test(NAME gpu_shim_barriers COMMAND sh -c "echo 'skipped: no ThreadSanitizer'; exit 77")
endif()
add_test(NAME gpu_shim COMMAND gpu_shim)
set_tests_properties(gpu_shim gpu_shim_barriers PROPERTIES TIMEOUT 300
                     ENVIRONMENT TSAN_OPTIONS=atexit_sleep_ms=0)
set_tests_properties(gpu_shim_barriers PROPERTIES SKIP_RETURN_CODE 77)

add_library(cuda_double SHARED ${cuda_double_sources})
set_target_properties(cuda_double PROPERTIES C_VISIBILITY_PRESET default)
target_link_libraries(cuda_double PUBLIC cp_cuda_headers Threads::Threads)

add_library(cp_shim_kernels STATIC shim/kernels.cu)
target_link_libraries(cp_shim_kernels PUBLIC cuda_double m)

cp_library(cp_gpu_support DIRS support LINKS cp_run cp_run_support cuda_double ${CMAKE_DL_LIBS})
set(test_modules ${PROJECT_BINARY_DIR}/test-modules)
target_compile_definitions(cp_gpu_support PUBLIC TEST_MODULES="${test_modules}")

# test_module(NAME LIBRARY): a backend's own objects, linked with a double.
function(test_module name library)
  add_library(test_module_${name} MODULE)
  target_link_libraries(test_module_${name} PRIVATE cp_${name}_objects ${library})
  set_target_properties(test_module_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${test_modules})
  add_dependencies(cp_gpu_support test_module_${name})
endfunction()

test_module(cuda cp_shim_kernels)
test_module(cuda_memory cp_shim_kernels)
foreach(name fabric pmix)
  if(TARGET cp_${name}_objects)
    test_module(${name} cp_base)
  endif()
endforeach()

cp_tests(cp_gpu_support)
if(TARGET cp_nccl_objects)
  add_subdirectory(nccl)
  add_subdirectory(bare)
endif()

# Each bench_*.c times the built program and prints its figures beside their targets.

cp_library(cp_bench_support DIRS support LINKS m)
target_compile_definitions(cp_bench_support PRIVATE COLLPLAN_PROGRAM="$<TARGET_FILE:collplan>")

file(GLOB sources CONFIGURE_DEPENDS bench_*.c)
if(NOT TARGET cp_cuda_kernels)
  list(FILTER sources EXCLUDE REGEX "/bench_gpu_[a-z]*\\.c$")
endif()
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cp_bench_support cp_test_support)
  add_dependencies(${name} collplan)
endforeach()

target_link_libraries(bench_calibrate PRIVATE cp_model)
target_link_libraries(bench_library PRIVATE libcollplan)
target_link_libraries(bench_traces PRIVATE cp_trace_writers)
target_link_libraries(bench_tune PRIVATE cp_tune_support)
target_link_libraries(bench_reduce PRIVATE cp_host_kernels cp_launch)
add_subdirectory(fabric)

target_link_libraries(bench_cluster PRIVATE cp_base)
target_compile_definitions(bench_cluster PRIVATE COLLPLAN_PROGRAM="$<TARGET_FILE:collplan>")
add_dependencies(bench_cluster modules)

target_link_libraries(bench_tuner PRIVATE cp_tuner_host)
target_compile_definitions(bench_tuner PRIVATE PLUGIN="$<TARGET_FILE:nccl-tuner-collplan>"
                           NEXT_TUNER="$<TARGET_FILE:nccl-tuner-scripted>")
add_dependencies(bench_tuner nccl-tuner-collplan nccl-tuner-scripted)

if(TARGET cp_cuda_kernels)
  target_link_libraries(bench_gpu_reduce PRIVATE cp_gpu cp_cuda_kernels)
  target_link_libraries(bench_gpu_tactics PRIVATE cp_run)
  target_compile_definitions(bench_gpu_tactics PRIVATE MODULES="${PROJECT_BINARY_DIR}/modules")
endif()

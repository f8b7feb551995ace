# The program that scripts/bare-gpu needs for NCCL, the same over the doubles, and the script's test.
foreach(name gpu_nccl gpu_nccl_over_doubles)
  add_executable(${name} check_nccl.c ${backends}/nccl/library.c)
  target_include_directories(${name} SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE cp_base cp_cuda_headers ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(gpu_nccl PRIVATE cp_cuda_runtime)
target_link_libraries(gpu_nccl_over_doubles PRIVATE nccl_double)

if(COLLPLAN_CUDA_ARCHITECTURES AND TARGET cp_fabric_objects)
  add_test(NAME gpu_bare COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_script
                                 ${PROJECT_SOURCE_DIR}/scripts/bare-gpu ${PROJECT_BINARY_DIR})
  set_tests_properties(gpu_bare PROPERTIES TIMEOUT 300)
endif()

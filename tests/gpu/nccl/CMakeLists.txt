add_library(nccl_double SHARED ../doubles/nccl.c)
set_target_properties(nccl_double PROPERTIES C_VISIBILITY_PRESET default OUTPUT_NAME nccl SOVERSION 2)
target_include_directories(nccl_double SYSTEM PUBLIC ${NCCL_INCLUDE_DIR})
target_link_libraries(nccl_double PUBLIC cuda_double PRIVATE cp_host_kernels cp_tuner_host ${CMAKE_DL_LIBS})
# Loaded at the start, it answers to the name that the backend then asks for.
target_link_options(nccl_double INTERFACE LINKER:--no-as-needed)

add_library(nccl-net-vendor MODULE ../doubles/vendor_plugin.c)
target_include_directories(nccl-net-vendor SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
target_link_libraries(nccl-net-vendor PRIVATE cp_cuda_headers)

foreach(plugin nccl-net-counting nccl-net-uncounted)
  add_library(${plugin} MODULE ../doubles/counting_plugin.c)
  target_include_directories(${plugin} SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(${plugin} PRIVATE cp_cuda_headers)
endforeach()
target_compile_definitions(nccl-net-uncounted PRIVATE UNCOUNTED)

test_module(nccl nccl_double)
add_dependencies(test_module_nccl nccl-net-vendor nccl-net-counting nccl-net-uncounted nccl-tuner-collplan)

add_compile_definitions(VENDOR_PLUGIN="$<TARGET_FILE:nccl-net-vendor>"
  COUNTING_PLUGIN="$<TARGET_FILE:nccl-net-counting>" UNCOUNTED_PLUGIN="$<TARGET_FILE:nccl-net-uncounted>")
cp_tests(cp_gpu_support nccl_double)

# The steering tuner alone, with its controls in view, for the tests under released versions of NCCL.
add_library(nccl-tuner-steering MODULE ${backends}/nccl/plugins.c)
set_target_properties(nccl-tuner-steering PROPERTIES C_VISIBILITY_PRESET default)
target_include_directories(nccl-tuner-steering SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
target_link_libraries(nccl-tuner-steering PRIVATE cp_cuda_headers)

add_executable(nccl_real_library real_library.c ${backends}/nccl/library.c)
target_include_directories(nccl_real_library SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
target_link_libraries(nccl_real_library PRIVATE cp_base cp_cuda_headers cp_test_support ${CMAKE_DL_LIBS})
add_test(NAME nccl_real_library COMMAND nccl_real_library)

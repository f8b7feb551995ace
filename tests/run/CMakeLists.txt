# A plain backend with faults to order, which takes the place of both the fabric and cuda modules.
set(doubles ${CMAKE_CURRENT_BINARY_DIR}/doubles)
foreach(name fabric cuda)
  add_library(run_double_${name} MODULE double/backend.c)
  target_link_libraries(run_double_${name} PRIVATE cp_base m)
  set_target_properties(run_double_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${doubles})
endforeach()
target_compile_definitions(run_double_cuda PRIVATE AS_GPU)

cp_library(cp_run_support DIRS support LINKS cp_cli_support)
target_compile_definitions(cp_run_support PRIVATE COLLPLAN_PROGRAM="$<TARGET_FILE:collplan>"
                           CP_DOUBLES="${doubles}" CP_MODULES="${PROJECT_BINARY_DIR}/modules")
add_dependencies(cp_run_support run_double_fabric run_double_cuda modules)

cp_tests(cp_run_support cp_benchmark)
target_compile_definitions(run_benchmark PRIVATE CP_DOUBLES="${doubles}")

# The tree is part of the PMIx module, but needs nothing of PMIx.
target_sources(run_tree PRIVATE ${PROJECT_SOURCE_DIR}/exec/backends/pmix/tree.c)
target_compile_definitions(run_tree PRIVATE _GNU_SOURCE)

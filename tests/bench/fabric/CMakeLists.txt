# What the benchmarks of the fabric backend share, and the MPI program that they are compared with.

set(benchmarks bench_mpi bench_overhead bench_profiler)
if(NOT TARGET cp_fabric_objects)
  set_target_properties(${benchmarks} PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

add_library(cp_bench_fabric STATIC pair.c)
target_link_libraries(cp_bench_fabric PUBLIC cp_run cp_fabric_objects)
foreach(benchmark IN LISTS benchmarks)
  target_link_libraries(${benchmark} PRIVATE cp_bench_fabric)
endforeach()

# Defines NAME_RUN and NAME_PROGRAM for bench_mpi, as "" if that MPI is absent.
function(cp_mpi_peer name package launcher)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${package})
  find_program(${name}_RUN ${launcher})
  if(NOT ${name}_FOUND OR NOT ${name}_RUN)
    target_compile_definitions(bench_mpi PRIVATE ${name}_RUN="" ${name}_PROGRAM="")
    return()
  endif()
  add_executable(allreduce_${package} mpi_allreduce.c)
  target_link_libraries(allreduce_${package} PRIVATE PkgConfig::${name})
  target_compile_definitions(bench_mpi PRIVATE ${name}_RUN="${${name}_RUN}"
                             ${name}_PROGRAM="$<TARGET_FILE:allreduce_${package}>")
  add_dependencies(bench_mpi allreduce_${package})
endfunction()

cp_mpi_peer(OPENMPI ompi-c mpirun.openmpi)
cp_mpi_peer(MPICH mpich mpirun.mpich)

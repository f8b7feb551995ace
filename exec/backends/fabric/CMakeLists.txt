pkg_check_modules(FABRIC IMPORTED_TARGET GLOBAL libfabric>=1.17)
if(NOT FABRIC_FOUND)
  message(STATUS "No libfabric 1.17 or newer, so no fabric backend")
  return()
endif()

cp_module(fabric LINKS cp_schedule cp_profiler cp_host_kernels cp_launch PkgConfig::FABRIC)

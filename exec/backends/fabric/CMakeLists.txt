# AWS's EFA installer puts its libfabric here, and that is newer than a distribution's.
list(APPEND CMAKE_PREFIX_PATH /opt/amazon/efa)
pkg_check_modules(FABRIC IMPORTED_TARGET GLOBAL libfabric>=1.17)
if(NOT FABRIC_FOUND)
  message(STATUS "No libfabric 1.17 or newer, so no fabric backend")
  return()
endif()

cp_module(fabric LINKS cp_schedule cp_profiler cp_host_kernels cp_launch PkgConfig::FABRIC)

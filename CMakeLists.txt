cmake_minimum_required(VERSION 3.22)
project(collplan VERSION 0.1.0 LANGUAGES C)

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/cuda.cmake)

# A folder may use only the folders above it.
add_subdirectory(base)
add_subdirectory(hwdb)
add_subdirectory(model)
add_subdirectory(policy)
add_subdirectory(kernels)
add_subdirectory(exec)
add_subdirectory(api)
add_subdirectory(cli)

include(cmake/package.cmake)

option(COLLPLAN_TESTS "Build the tests and benchmarks (needs cmocka)" OFF)
if(COLLPLAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# libcollplan, with its header, its pkg-config file and its CMake package. It must not link GSL.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(libcollplan SHARED ${sources})
target_link_libraries(libcollplan PRIVATE cp_api cp_tuner_pack)
target_compile_definitions(libcollplan PRIVATE COLLPLAN_VERSION="${PROJECT_VERSION}")
target_include_directories(libcollplan INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/collplan.map)
target_link_options(libcollplan PRIVATE LINKER:--version-script=${symbols} LINKER:--as-needed)
if(NOT COLLPLAN_SANITIZE AND NOT COLLPLAN_FUZZ)
  target_link_options(libcollplan PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(libcollplan PROPERTIES
  OUTPUT_NAME collplan EXPORT_NAME collplan SOVERSION 1 LINK_DEPENDS ${symbols}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(SKBUILD)
  # A wheel cannot hold a symbolic link, and Python needs no header.
  install(TARGETS libcollplan LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} NAMELINK_SKIP)
  return()
endif()

install(TARGETS libcollplan EXPORT collplan LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${PROJECT_SOURCE_DIR}/api/collplan.h TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/collplan)
install(EXPORT collplan NAMESPACE collplan:: FILE collplanConfig.cmake DESTINATION ${package})
write_basic_package_version_file(collplanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/collplanConfigVersion.cmake DESTINATION ${package})

# The paths are relative to the file itself, so the installed tree can be moved.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT collplan.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers@

Name: collplan
Description: Predicts the fastest way to run a collective on a cluster, and its time
Version: @PROJECT_VERSION@
Libs: -L${libdir} -lcollplan
Cflags: -I${includedir}
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/collplan.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

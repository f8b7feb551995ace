# Modules that collplan loads on demand. Only they link libfabric, PMIx, CUDA or NCCL. Each folder
# looks for its own library, and without it builds nothing; asking for it then gives exit status 3.

add_custom_target(modules)

# cp_module(NAME [LINKS target...]): the C files of this folder as the object library
# cp_NAME_objects, which tests may link, and as the module NAME.so (target cp_NAME_module).
# The program looks in modules/ beside itself, then in LIBDIR/collplan of its own prefix.
function(cp_module name)
  cmake_parse_arguments(ARG "" "" "LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(cp_${name}_objects OBJECT ${sources})
  target_link_libraries(cp_${name}_objects PUBLIC cp_base ${ARG_LINKS})

  add_library(cp_${name}_module MODULE)
  target_link_libraries(cp_${name}_module PRIVATE cp_${name}_objects)
  set_target_properties(cp_${name}_module PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(modules cp_${name}_module)
  install(TARGETS cp_${name}_module LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/collplan
          COMPONENT ${name})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

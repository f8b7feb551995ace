if(NOT TARGET cp_fabric_objects)
  return()
endif()

# The backend, linked in, with the layer of support/strict_efa.h between it and libfabric.
cp_library(cp_fabric_test_support DIRS support LINKS cp_fabric_objects cp_run cp_test_support)
target_compile_definitions(cp_fabric_test_support PRIVATE _DEFAULT_SOURCE)
target_link_options(cp_fabric_test_support INTERFACE
                    "LINKER:--wrap=fi_getinfo,--wrap=fi_fabric,--wrap=fi_version")
cp_tests(cp_fabric_test_support)

# As in exec/launch/module.c.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT IPATH_NO_BACKTRACE=1)

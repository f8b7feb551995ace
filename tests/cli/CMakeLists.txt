# These tests run the built program.

cp_library(cp_cli_support DIRS support LINKS cp_test_support PkgConfig::JANSSON)
target_compile_definitions(cp_cli_support PRIVATE COLLPLAN_PROGRAM="$<TARGET_FILE:collplan>")
add_dependencies(cp_cli_support collplan)

cp_tests(cp_cli_support)
target_link_libraries(cli_report PRIVATE PkgConfig::EXPAT)
target_link_libraries(cli_fleet PRIVATE PkgConfig::EXPAT)

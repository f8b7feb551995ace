pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# GCC's analyser does not know that a failed cmocka assertion never returns.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "-fanalyzer")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

# Turkish has a decimal comma, and its 'I' is not the capital of 'i'. Without the C library's
# locale sources this makes nothing, and the tests that need it are skipped.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/tr_TR/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR OUTPUT_QUIET ERROR_QUIET)
endif()

cp_library(cp_test_support DIRS support LINKS PkgConfig::CMOCKA m)
target_compile_definitions(cp_test_support PRIVATE CP_SOURCE_ROOT="${PROJECT_SOURCE_DIR}"
                           CP_LOCALES="${locales}")

# Tests see neither the developer's settings nor CI's variables, of which the program would warn.
set(clean BUILD PREFIX CONFIG FORMAT RULES)
list(TRANSFORM clean REPLACE "(.+)" "COLLPLAN_\\1=unset:")
list(APPEND clean XDG_CONFIG_HOME=set:${CMAKE_CURRENT_BINARY_DIR})

# cp_tests(LIBRARY...): each test_*.c of the calling folder becomes a test, linked with LIBRARY.
function(cp_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source IN LISTS sources)
    get_filename_component(stem ${source} NAME_WE)
    string(REGEX REPLACE "^test" "${folder}" name ${stem})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN} cp_test_support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT_MODIFICATION "${clean}")
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

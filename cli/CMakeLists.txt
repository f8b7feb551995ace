# The program. A new command is one file, commands/NAME.c, that defines `const cli_command cmd_NAME`.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cli/refit/")

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM commands REPLACE "^.*/(.*)\\.c$" "cmd_\\1")
list(JOIN commands ", " command_names)
list(JOIN commands ", &" command_addresses)
file(CONFIGURE OUTPUT command_list.c CONTENT [[
/* Generated from the names of cli/commands/NAME.c. */
#include "cli/command.h"

extern const cli_command @command_names@;
const cli_command *const cli_commands[] = {&@command_addresses@, NULL};
]] @ONLY)

# Appends to `libraries` the static libraries defined in a folder and below it. Backends are
# modules that are loaded on demand, so they and their GPU code are left out.
function(cp_find_libraries folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      list(APPEND libraries ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    if(NOT child MATCHES "/(backends|kernels)$")
      cp_find_libraries(${child})
    endif()
  endforeach()
  set(libraries ${libraries} PARENT_SCOPE)
endfunction()

set(libraries)
cp_find_libraries(${PROJECT_SOURCE_DIR})

add_executable(collplan ${sources} ${CMAKE_CURRENT_BINARY_DIR}/command_list.c)
target_link_libraries(collplan PRIVATE ${libraries})
target_compile_definitions(collplan PRIVATE COLLPLAN_VERSION="${PROJECT_VERSION}")
set_target_properties(collplan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS collplan)

# scripts/refit runs these, which are not installed.
add_executable(collplan-refit refit/main.c)
target_link_libraries(collplan-refit PRIVATE cp_joint_fit cp_logs cp_output)
set_target_properties(collplan-refit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(collplan-refit-steps refit/steps.c)
target_link_libraries(collplan-refit-steps PRIVATE cp_step_calibrate cp_output)
set_target_properties(collplan-refit-steps PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(collplan-refit-exchange refit/exchange.c)
target_link_libraries(collplan-refit-exchange PRIVATE cp_exchange_calibrate cp_output)
set_target_properties(collplan-refit-exchange PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(collplan-refit-moe refit/moe.c)
target_link_libraries(collplan-refit-moe PRIVATE cp_moe_calibrate cp_output)
set_target_properties(collplan-refit-moe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

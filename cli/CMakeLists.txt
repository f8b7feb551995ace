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
function(cp_refit_program name source)
  add_executable(${name} refit/${source})
  target_link_libraries(${name} PRIVATE ${ARGN} cp_output)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
cp_refit_program(collplan-refit main.c cp_joint_fit cp_logs)
cp_refit_program(collplan-refit-steps steps.c cp_step_calibrate)
cp_refit_program(collplan-refit-exchange exchange.c cp_exchange_calibrate)
cp_refit_program(collplan-refit-moe moe.c cp_moe_calibrate)

# Language level and compiler flags, for every target.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_XOPEN_SOURCE=700)

# Every rank of a job must reach the same choice, so no CPU may fuse a multiply with an add.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-ffp-contract=off> $<$<COMPILE_LANGUAGE:C>:-fno-math-errno>)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

option(COLLPLAN_WERROR "Treat warnings as errors" OFF)
if(COLLPLAN_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()

option(COLLPLAN_ANALYZER "Run GCC's static analyser on everything but the tests" OFF)
if(COLLPLAN_ANALYZER)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fanalyzer>)
endif()

option(COLLPLAN_SANITIZE "Build with ASan and UBSan" OFF)
if(COLLPLAN_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
      -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

# cp_library(NAME [DIRS dir...] [LINKS target...]): a static library of the C files in DIRS.
function(cp_library name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINKS" ${ARGN})
  if(NOT ARG_DIRS)
    set(ARG_DIRS .)
  endif()
  list(TRANSFORM ARG_DIRS APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_DIRS})
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${ARG_LINKS})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

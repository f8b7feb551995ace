# Some readers are part of a command, so the targets link the program less its main().
get_target_property(libraries collplan LINK_LIBRARIES)
cp_library(cp_fuzz_targets DIRS support LINKS ${libraries})
target_sources(cp_fuzz_targets PRIVATE
               "$<FILTER:$<TARGET_OBJECTS:collplan>,EXCLUDE,/main\\.c\\.o$>")
add_dependencies(cp_fuzz_targets collplan)
cp_tests(cp_fuzz_targets)

# scripts/fuzz sets this, in a build by Clang that it instruments.
if(COLLPLAN_FUZZ)
  add_executable(fuzzer fuzzer.c)
  target_link_libraries(fuzzer PRIVATE cp_fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

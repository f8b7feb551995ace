# These tests load the built plugin as NCCL does, and run the built program.

add_library(faulty_tuner MODULE fixtures/faulty_tuner.c)

set(scripted)
foreach(api "" 2 3 4 5 6 7)
  add_library(nccl-tuner-scripted${api} MODULE fixtures/scripted_tuner.c)
  target_compile_definitions(nccl-tuner-scripted${api} PRIVATE API=0${api})
  list(APPEND scripted nccl-tuner-scripted${api})
endforeach()

cp_library(cp_tuner_support DIRS support LINKS cp_tuner_host cp_cli_support)
target_compile_definitions(cp_tuner_support PUBLIC PLUGIN="$<TARGET_FILE:nccl-tuner-collplan>"
                           FAULTY_PLUGIN="$<TARGET_FILE:faulty_tuner>" FIXTURES="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(cp_tuner_support nccl-tuner-collplan faulty_tuner ${scripted})

cp_tests(cp_tuner_support)

add_executable(print_decisions print_decisions.c)
target_link_libraries(print_decisions PRIVATE cp_tuner_host)

# Python cannot load a library that was built with the sanitizers.
add_executable(print_outcomes print_outcomes.c)
target_link_libraries(print_outcomes PRIVATE cp_tuner_host)
find_program(PYTHON python3)
if(PYTHON AND NOT COLLPLAN_SANITIZE)
  add_test(NAME tuner_real_nccl
           COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_real_nccl.py ${PROJECT_BINARY_DIR})
  set_tests_properties(tuner_real_nccl PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                       ENVIRONMENT_MODIFICATION "${clean}")
endif()

# These tests load the built plugin as NCCL does, and run the built program.

add_library(faulty_tuner MODULE fixtures/faulty_tuner.c)

cp_library(cp_tuner_support DIRS support LINKS cp_tuner_host cp_cli_support)
target_compile_definitions(cp_tuner_support PUBLIC PLUGIN="$<TARGET_FILE:nccl-tuner-collplan>"
                           FAULTY_PLUGIN="$<TARGET_FILE:faulty_tuner>")
add_dependencies(cp_tuner_support nccl-tuner-collplan faulty_tuner)

cp_tests(cp_tuner_support)

add_executable(print_decisions print_decisions.c)
target_link_libraries(print_decisions PRIVATE cp_tuner_host)

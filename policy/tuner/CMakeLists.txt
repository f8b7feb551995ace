# The plugin's workings are a library of their own so that tests can reach them.
add_library(cp_tuner STATIC tuner.c sources.c)
target_link_libraries(cp_tuner PUBLIC cp_table)

add_library(nccl-tuner-collplan MODULE plugin.c)
target_link_libraries(nccl-tuner-collplan PRIVATE cp_tuner)
target_link_options(nccl-tuner-collplan PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(nccl-tuner-collplan PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS nccl-tuner-collplan LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

cp_library(cp_tuner_host DIRS host LINKS cp_tuner ${CMAKE_DL_LIBS})
target_compile_definitions(cp_tuner_host PRIVATE _DEFAULT_SOURCE) # MAP_ANONYMOUS

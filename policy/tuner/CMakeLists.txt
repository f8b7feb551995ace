# The plugin's workings are a library of their own so that tests can reach them.
cp_library(cp_tuner LINKS cp_table ${CMAKE_DL_LIBS})
set_source_files_properties(loader.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # dladdr()

# cp_plugin(NAME SOURCE): a plugin that gets its table from SOURCE.
function(cp_plugin name source)
  add_library(${name} MODULE module/plugin.c ${source})
  target_link_libraries(${name} PRIVATE cp_tuner)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
endfunction()

cp_plugin(nccl-tuner-collplan module/plain.c)
set_target_properties(nccl-tuner-collplan PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS nccl-tuner-collplan LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

# The blank that `table pack` fills in. Its table starts at 16 MiB, far above the code. Only
# GNU ld then gives it a segment of its own.
cp_plugin(blank_plugin module/packed.c)
target_link_options(blank_plugin PRIVATE LINKER:--gc-sections
                    LINKER:--section-start=collplan_table=0x1000000)
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=bfd HAVE_GNU_LD)
if(HAVE_GNU_LD)
  target_link_options(blank_plugin PRIVATE -fuse-ld=bfd)
endif()
cp_library(cp_tuner_pack DIRS pack LINKS cp_table)
cp_embed_module(cp_tuner_pack cp_blank_plugin blank_plugin)

cp_library(cp_tuner_host DIRS host LINKS cp_tuner)
target_compile_definitions(cp_tuner_host PRIVATE _DEFAULT_SOURCE) # MAP_ANONYMOUS

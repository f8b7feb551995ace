cp_library(cp_tune_script LINKS cp_policy cp_logs)
set(parts collplan common kubernetes nccl-tests rounds slurm)
list(TRANSFORM parts REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/\\1.bash" OUTPUT_VARIABLE files)
cp_embed_files(cp_tune_script cp_script_parts ${CMAKE_CURRENT_SOURCE_DIR} "${parts}" .bash ${files})

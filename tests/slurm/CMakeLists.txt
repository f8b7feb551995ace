cp_tests(cp_run_support cp_tune_script)
foreach(test slurm_p5en slurm_scripts)
  target_compile_definitions(${test} PRIVATE TEST_MODULES="${PROJECT_BINARY_DIR}/test-modules")
endforeach()

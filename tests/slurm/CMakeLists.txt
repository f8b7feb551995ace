cp_tests(cp_run_support cp_tune_script)
target_compile_definitions(slurm_scripts PRIVATE TEST_MODULES="${PROJECT_BINARY_DIR}/test-modules")

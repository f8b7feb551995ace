cp_tests(cp_model cp_calibrate)

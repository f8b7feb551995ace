cp_tests(cp_model cp_calibrate cp_joint_fit)

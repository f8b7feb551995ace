cp_library(cp_joint_fit LINKS cp_calibrate)

# Fitting needs GSL, so it is kept out of cp_step.
cp_library(cp_step_calibrate LINKS cp_step cp_calibrate)

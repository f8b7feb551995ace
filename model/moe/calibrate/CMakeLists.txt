# Fitting needs GSL, so it is kept out of cp_moe.
cp_library(cp_moe_calibrate LINKS cp_moe cp_calibrate)

# Fitting and scoring need GSL, so they are kept out of cp_moe.
cp_library(cp_moe_calibrate LINKS cp_moe cp_calibrate)

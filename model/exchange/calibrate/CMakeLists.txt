# Fitting needs GSL, so it is kept out of cp_exchange.
cp_library(cp_exchange_calibrate LINKS cp_exchange cp_calibrate)

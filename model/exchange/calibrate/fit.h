/* One fit of a kernel to the runs of any number of platforms. */
#ifndef COLLPLAN_MODEL_EXCHANGE_CALIBRATE_FIT_H
#define COLLPLAN_MODEL_EXCHANGE_CALIBRATE_FIT_H

#include "model/exchange/calibrate/runs.h"

#define CP_EXCHANGE_MAX_SITES 16

/* Fits the listed runs, which are of one backend and phase, starting from what the profiles give
 * each site. It then puts a profile for each site and key that has runs. */
cp_status cp_exchange_fit_kernel(const cp_exchange_run *const *runs, size_t count, bool published,
                                 cp_exchange_profiles *profiles, cp_error *err);

#endif

/* What one call with steps of fixed length lacks, beside nccl-tests' average over many real ones.
 * The profile says how large each effect is; the loads that it acts on are those of the run. */
#ifndef COLLPLAN_MODEL_SIMULATOR_ALLOWANCE_H
#define COLLPLAN_MODEL_SIMULATOR_ALLOWANCE_H

#include "model/simulator/engine.h"

typedef struct {
    /* Real steps vary in length, so resources that are nearly as busy as the busiest hold it up,
     * and channels drift apart. */
    double jitter_us;
    /* The head of a broadcast or reduce starts the next call while this one drains. */
    double hidden_us;
} cp_allowance;

cp_allowance cp_allowance_for(const cp_network *network, const cp_run_totals *run);

#endif

/* The simulator runs one call whose steps have fixed lengths, while nccl-tests averages many real
 * calls. These corrections make up the difference. The profile says how large each effect is, and
 * the run supplies the loads that it acts on. */
#ifndef COLLPLAN_MODEL_SIMULATOR_CORRECTION_H
#define COLLPLAN_MODEL_SIMULATOR_CORRECTION_H

#include "model/simulator/engine.h"

typedef struct {
    /* Real steps vary in length, so resources that are nearly as busy as the busiest hold it up,
     * and channels drift apart. */
    double jitter_us;
    /* The head of a broadcast or reduce starts the next call while this one drains, and other
     * groups use a shared link while this one waits. */
    double hidden_us;
} cp_correction;

/* Works out the corrections from a finished run and the network that it ran on. */
cp_correction cp_correction_for(const cp_network *network, const cp_run_totals *run);

#endif

/* What a vendor's tuner decides. Like the rest of a choice, this allocates nothing and gives the
 * same bits on every CPU. */
#ifndef COLLPLAN_MODEL_NCCL_VENDOR_H
#define COLLPLAN_MODEL_NCCL_VENDOR_H

#include "model/predict.h"

typedef enum {
    CP_VENDOR_DEFERS,     /* NCCL decides, as it does where there is no tuner */
    CP_VENDOR_PICKS,      /* the decision has a candidate */
    CP_VENDOR_UNPUBLISHED /* the vendor's software decides, by rules that collplan does not have */
} cp_vendor_verdict;

typedef struct {
    cp_vendor_verdict verdict;
    /* Its channels are what the tuner asks for, which may be more than the communicator has, or
     * CP_CHANNELS_LIBRARY. */
    cp_candidate candidate;
    /* The decision is the same for every size from the one asked about up to this. It may stay the
     * same beyond. */
    uint64_t until;
} cp_vendor_decision;

/* Asks the communicator's tuner, comm->vendor_tuner. To ask another version, set that member of a
 * copy with cp_platform_tuner(). The tuner passes over pairs that NCCL does not offer, and those
 * whose protocol has no bit in protocols, which is usually CP_ALL_PROTOCOLS. */
cp_vendor_decision cp_vendor_decide(const cp_comm *comm, cp_collective collective, uint64_t bytes,
                                    unsigned protocols);

#endif

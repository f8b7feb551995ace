/* The faults that make a cluster slow, and each one as changes to what the model is asked. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_FAULTS_H
#define COLLPLAN_EXEC_DIAGNOSE_FAULTS_H

#include "base/units.h"
#include "model/predict.h"

typedef enum {
    CP_FAULT_SOCKETS,
    CP_FAULT_NO_GPUDIRECT,
    CP_FAULT_NICS_MISSING,
    CP_FAULT_SLOW_NETWORK,
    CP_FAULT_HIGH_LATENCY,
    CP_FAULT_NO_NVLS,
    CP_FAULT_SLOW_SCALE_UP,
    CP_FAULT_FEW_CHANNELS,
    CP_FAULT_POOR_ALGORITHM,
    CP_FAULT_COUNT
} cp_fault_id;

/* A cluster with one fault at one severity. */
typedef struct {
    cp_platform platform; /* a shallow copy, which borrows all but its hardware */
    cp_profile profile;
    cp_query query;    /* the caller sets its size */
    char severity[96]; /* in words, such as "4 of 16 NICs" */
} cp_faulty_cluster;

typedef struct {
    const char *key, *title;
    const char *test; /* what the user can run to confirm the fault */
    double prior;     /* how common it is, relative to the other faults */
    int severities;

    /* Tells whether the fault could affect this communicator at all. */
    bool (*applies)(const cp_comm *comm);
    /* Changes a copy of the healthy cluster. Returns false if that cluster cannot have this
     * severity. */
    bool (*inject)(int severity, cp_faulty_cluster *faulty);
} cp_fault;

const cp_fault *cp_fault_at(cp_fault_id id);

#endif

/* One side of a what-if question: a platform, the changes to it, and the job that runs there. */
#ifndef COLLPLAN_POLICY_WHATIF_SIDE_H
#define COLLPLAN_POLICY_WHATIF_SIDE_H

#include "policy/workload/step.h"

#define CP_MAX_CAPS 4

/* Borrows everything. */
typedef struct {
    const cp_platform *platform;   /* with its changes */
    const char *profile, *library; /* or NULL */
    cp_shape shape;
    int accelerators; /* if not 0, the node count follows from this, whatever a node holds */
    cp_query query;   /* how to pick; its collective and size are not read */
} cp_side;

cp_status cp_side_comm(const cp_side *side, cp_comm *comm, cp_error *err);

/* On CP_OK the caller calls cp_workload_step_free(). */
cp_status cp_side_step(const cp_side *side, const cp_workload *workload, cp_workload_step *step,
                       cp_error *err);

/* A rate that cannot be reached because of another key. */
typedef struct {
    const char *what, *by;
    const char *const *keys; /* those that set the rate, then NULL */
    double rate, limit;
} cp_cap;

/* Returns how many there are. */
size_t cp_caps_find(const cp_hardware *hardware, cp_cap caps[CP_MAX_CAPS]);

typedef struct {
    cp_workload_step_time time;
    int accelerators;
    const char *capped_by; /* the key that caps a changed rate, or NULL */
    bool too_large;        /* the layout's state does not fit an accelerator's memory */
} cp_scenario;

/* The time of a step after further "KEY=VALUE" changes. */
cp_status cp_side_try(const cp_side *side, const char *const *changes, size_t count,
                      const cp_workload *workload, cp_scenario *trial, cp_error *err);

#endif

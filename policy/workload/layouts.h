/* The valid layouts of a model on a job's accelerators, by communication time. */
#ifndef COLLPLAN_POLICY_WORKLOAD_LAYOUTS_H
#define COLLPLAN_POLICY_WORKLOAD_LAYOUTS_H

#include "policy/workload/step.h"

typedef struct {
    cp_parallelism layout;
    cp_workload_step_time time;
    double state_bytes;
    double bubble; /* the share of a step that a stage of a 1F1B pipeline idles; NaN in decode */
} cp_ranked_layout;

typedef struct {
    cp_ranked_layout *items; /* fastest first; the caller frees it */
    size_t count;
    size_t too_large; /* how many other layouts need more than accelerator.memory */
} cp_ranking;

/* Ranks the valid layouts, and fails if there is none. A layout is valid if it divides the model,
 * the batch and the nodes, fills its pipeline, and its state fits in memory. The arguments are
 * those of cp_workload_step_price(). */
cp_status cp_layouts_rank(const cp_workload *workload, const cp_comm *job, const char *library,
                          const cp_query *query, cp_ranking *ranking, cp_error *err);

/* Returns the bytes of memory that one accelerator has, or infinity if the platform does not state
 * it. */
double cp_accelerator_memory(const cp_hardware *hardware);

#endif

/* All that a step asks of one platform, before any fitted parameter is applied. A fit works it out
 * once for each run, and then only applies the formulas. */
#ifndef COLLPLAN_MODEL_STEP_DEMAND_H
#define COLLPLAN_MODEL_STEP_DEMAND_H

#include "model/step/layers.h"
#include "model/step/parameters.h"
#include "model/step/pricer.h"
#include "model/step/step.h"

/* The datasheet's figures for one rank, which on Trainium is a part of a chip. */
typedef struct {
    int sm;
    double bf16_flops, flops; /* the latter at the recipe's precision */
    double memory_bandwidth, memory;
} cp_step_device;

typedef struct {
    cp_arrangement arranged;
    cp_model_work work;
    cp_stages stages;
    cp_step_device device;
    cp_dtype precision;
    double value_bytes, weight_bytes; /* of a stored activation, and of a weight */

    /* These are the times of each role's calls over a whole step, in a stage with so many layers.
     * cp_step_demand_price() sets them. */
    double calls_us[CP_ROLE_COUNT];
    double calls_high_us[CP_ROLE_COUNT]; /* at the top of their ranges */
    int layers, moe_layers;
} cp_step_demand;

/* Whether two chips have the same figures for all that sets their speed. */
bool cp_same_accelerator(const cp_hardware *a, const cp_hardware *b);

/* Fails if the recipe is not for training, or the platform lacks a figure that it needs. */
cp_status cp_step_device_of(const cp_platform *platform, const cp_recipe *recipe,
                            cp_step_device *device, cp_error *err);

/* Fills in all that memory depends on. */
cp_status cp_step_demand_init(const cp_platform *platform, const cp_recipe *recipe,
                              int accelerators, cp_step_demand *demand, cp_error *err);
cp_status cp_step_demand_price(cp_call_pricer *pricer, const cp_recipe *recipe, int accelerators,
                               cp_step_demand *demand, cp_error *err);

/* These are the formulas. values is indexed by cp_step_parameter. Each returns its total. */
double cp_step_time_of(const cp_step_demand *demand, const double *values,
                       double terms[CP_STEP_TERM_COUNT]);
double cp_step_memory_of(const cp_step_demand *demand, const double *values,
                         double parts[CP_MEMORY_PART_COUNT], int *stage);

/* The weights of one accelerator in a stage. */
typedef struct {
    double all;   /* before sharding */
    double owned; /* those whose optimizer state it keeps */
} cp_stage_weights;

cp_stage_weights cp_stage_weights_of(const cp_step_demand *demand, const cp_stage_kind *stage);

#endif

#include "model/step/step.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/step/demand.h"

#define UNFITTED_SPREAD 0.5

const char *const cp_step_term_names[CP_STEP_TERM_COUNT] = {"matmuls",
                                                            "attention",
                                                            "memory traffic",
                                                            "recomputation",
                                                            "launch",
                                                            "optimizer",
                                                            "bubble",
                                                            "tp",
                                                            "cp",
                                                            "ep",
                                                            "pp",
                                                            "dp"};
const char *const cp_memory_part_names[CP_MEMORY_PART_COUNT] = {
    "weights", "gradients", "optimizer", "activations", "logits", "buffers"};

struct cp_step_predictor {
    const cp_platform *platform;
    cp_call_pricer *pricer;
    double values[CP_STEP_PARAMETER_COUNT];
};

cp_status cp_step_predictor_open(const cp_comm *job, const char *library, const cp_query *query,
                                 cp_step_predictor **predictor, cp_error *err)
{
    cp_step_predictor *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    made->platform = job->platform;
    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++)
        made->values[i] = cp_step_parameters[i].initial;

    cp_status status = cp_call_pricer_open(job, library, query, &made->pricer, err);
    if (status == CP_OK)
        *predictor = made;
    else
        cp_step_predictor_close(made);
    return status;
}

void cp_step_predictor_close(cp_step_predictor *predictor)
{
    if (predictor)
        cp_call_pricer_close(predictor->pricer);
    free(predictor);
}

cp_status cp_step_check(const cp_step_predictor *predictor, const cp_recipe *recipe, cp_error *err)
{
    cp_step_device device;

    return cp_step_device_of(predictor->platform, recipe, &device, err);
}

static void set_memory(const cp_step_demand *demand, const double *values, cp_step_memory *m)
{
    m->bytes = cp_step_memory_of(demand, values, m->parts, &m->stage);
    m->low_bytes = m->bytes / (1 + UNFITTED_SPREAD);
    m->high_bytes = m->bytes * (1 + UNFITTED_SPREAD);
    m->capacity = demand->device.memory;
    m->fits = m->bytes <= m->capacity;
}

cp_status cp_step_predict_memory(cp_step_predictor *predictor, const cp_recipe *recipe,
                                 int accelerators, cp_step_memory *memory, cp_error *err)
{
    cp_step_demand demand;

    if (cp_step_demand_init(predictor->platform, recipe, accelerators, &demand, err) != CP_OK)
        return CP_ERR_INPUT;
    set_memory(&demand, predictor->values, memory);
    return CP_OK;
}

cp_status cp_step_predict(cp_step_predictor *predictor, const cp_recipe *recipe, int accelerators,
                          cp_step_prediction *p, cp_error *err)
{
    cp_step_demand demand;
    cp_status status = cp_step_demand_init(predictor->platform, recipe, accelerators, &demand, err);

    if (status == CP_OK)
        status = cp_step_demand_price(predictor->pricer, recipe, accelerators, &demand, err);
    if (status != CP_OK)
        return status;
    p->arranged = demand.arranged;
    p->us = cp_step_time_of(&demand, predictor->values, p->terms);
    p->communication_us = 0;
    for (int role = 0; role < CP_ROLE_COUNT; role++)
        p->communication_us += demand.calls_us[role];
    p->tokens_per_s = (double)recipe->batch * recipe->sequence / p->us * 1e6;
    p->model_flops = demand.work.model_flops;
    p->mfu = p->model_flops / (p->us * accelerators * demand.device.flops);
    set_memory(&demand, predictor->values, &p->memory);
    p->low_us = p->us / (1 + UNFITTED_SPREAD);
    p->high_us = p->us * (1 + UNFITTED_SPREAD);
    p->basis = CP_BASIS_DATASHEET;
    (void)snprintf(p->profile, sizeof p->profile, "any");
    (void)snprintf(p->note, sizeof p->note, "no fit stands behind these efficiencies");
    return CP_OK;
}

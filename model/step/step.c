#include "model/step/step.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/step/doubt.h"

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
    const cp_comm *job;
    cp_call_pricer *pricer;
    cp_step_profiles profiles;
    cp_stack calibrated; /* the stack of the platform's latest calibration, or the unnamed one */

    char stack[CP_NAME_SIZE]; /* the last that was asked about, to which the evidence belongs */
    cp_step_evidence evidence;
    cp_recipe stand_in; /* the last recipe that named no stack, with the calibrated one */
};

cp_status cp_step_predictor_open(const cp_comm *job, const char *library, const cp_query *query,
                                 cp_step_predictor **predictor, cp_error *err)
{
    cp_step_predictor *made = calloc(1, sizeof *made);

    if (!made)
        return cp_out_of_memory(err);
    made->job = job;
    made->evidence.other_calls = query->pick != CP_PICK_DEFAULT || job->settings.given;

    cp_step_profiles *profiles = &made->profiles;
    cp_status status = cp_step_profiles_load(job->platform, profiles, err);
    while (status == CP_OK && cp_asks_for_datasheet(job) &&
           profiles->items[profiles->count - 1].own)
        profiles->count--;
    if (status == CP_OK && profiles->items[profiles->count - 1].own &&
        !cp_step_profile_named(profiles, CP_ANY_STACK, true))
        status = cp_stack_parse(profiles->items[profiles->count - 1].name, &made->calibrated, err);
    if (status == CP_OK)
        status = cp_call_pricer_open(job, library, query, &made->pricer, err);
    if (status == CP_OK)
        *predictor = made;
    else
        cp_step_predictor_close(made);
    return status;
}

cp_status cp_step_predictor_move(cp_step_predictor *predictor, const cp_comm *job,
                                 const cp_query *query, cp_error *err)
{
    predictor->job = job;
    predictor->evidence.profile = NULL;
    cp_call_pricer_move(predictor->pricer, job, query);
    return cp_asks_for_datasheet(job)
               ? CP_OK
               : cp_step_profiles_load_own(job->platform, &predictor->profiles, err);
}

cp_call_pricer *cp_step_predictor_pricer(const cp_step_predictor *predictor)
{
    return predictor->pricer;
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

    return cp_step_device_of(predictor->job->platform, recipe, &device, err);
}

/* Whether the platform is a built-in one, or a copy of that with the same hardware. */
static bool is_built_in(const cp_comm *job, const char *name)
{
    cp_platform *original = NULL;
    cp_error ignored;

    if (job->profile->borrowed || cp_is_yaml_name(name) ||
        !cp_platform_answers_to(job->platform, name) ||
        cp_platform_load(name, NULL, 0, cp_model_schema(), &original, &ignored) != CP_OK)
        return false;

    bool same = cp_same_accelerator(&original->hardware, &job->platform->hardware);
    cp_platform_free(original);
    return same;
}

static bool measured_here(const cp_comm *job, const cp_step_profile *profile)
{
    if (profile->own || cp_asks_for_datasheet(job))
        return profile->own && !profile->borrowed;
    for (const char *list = profile->platforms; *list; list += strspn(list, ", ")) {
        char name[CP_NAME_SIZE];
        size_t length = strcspn(list, ",");

        (void)snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (is_built_in(job, name))
            return true;
        list += length;
    }
    return false;
}

/* Finds the evidence for a recipe's stack, and returns the recipe to predict. */
static const cp_recipe *settle_stack(cp_step_predictor *p, const cp_recipe *recipe)
{
    cp_step_evidence *e = &p->evidence;

    e->assumed_stack = !*recipe->stack.name && *p->calibrated.name;
    if (e->assumed_stack) {
        p->stand_in = *recipe;
        p->stand_in.stack = p->calibrated;
        recipe = &p->stand_in;
    }
    if (!e->profile || strcmp(p->stack, recipe->stack.name) != 0) {
        memcpy(p->stack, recipe->stack.name, sizeof p->stack);
        e->profiles = &p->profiles;
        e->profile = cp_step_profile_for(&p->profiles, &recipe->stack);
        e->timed = e->profile->rows ? e->profile
                                    : cp_step_shipped_profile_for(&p->profiles, &recipe->stack);
        e->measured_here = measured_here(p->job, e->timed);
    }
    return recipe;
}

static void set_memory(const cp_step_evidence *e, const cp_step_demand *demand, cp_step_memory *m)
{
    double factor = 1 + cp_step_memory_spread(e, demand);

    m->bytes = cp_step_memory_of(demand, e->profile->values, m->parts, &m->stage);
    m->low_bytes = m->bytes / factor;
    m->high_bytes = m->bytes * factor;
    m->capacity = demand->device.memory;
    m->fits = m->bytes <= m->capacity;
}

void cp_step_answer(const cp_step_evidence *e, const cp_recipe *recipe,
                    const cp_step_demand *demand, cp_step_prediction *p)
{
    const cp_parallelism l = demand->arranged.layout;

    p->arranged = demand->arranged;
    p->us = cp_step_time_of(demand, e->profile->values, p->terms);
    p->communication_us = 0;
    for (int role = 0; role < CP_ROLE_COUNT; role++)
        p->communication_us += demand->calls_us[role];
    p->tokens_per_s = (double)recipe->batch * recipe->sequence / p->us * 1e6;
    p->model_flops = demand->work.model_flops;
    p->mfu = p->model_flops / (p->us * l.tp * l.pp * p->arranged.replicas * demand->device.flops);
    set_memory(e, demand, &p->memory);
    cp_step_set_range(e, recipe, demand, p);
}

cp_status cp_step_predict_memory(cp_step_predictor *predictor, const cp_recipe *recipe,
                                 int accelerators, cp_step_memory *memory, cp_error *err)
{
    cp_step_demand demand;

    recipe = settle_stack(predictor, recipe);
    if (cp_step_demand_init(predictor->job->platform, recipe, accelerators, &demand, err) != CP_OK)
        return CP_ERR_INPUT;
    set_memory(&predictor->evidence, &demand, memory);
    return CP_OK;
}

cp_status cp_step_predict(cp_step_predictor *predictor, const cp_recipe *recipe, int accelerators,
                          cp_step_prediction *prediction, cp_error *err)
{
    cp_step_demand demand;

    recipe = settle_stack(predictor, recipe);

    cp_status status =
        cp_step_demand_init(predictor->job->platform, recipe, accelerators, &demand, err);
    if (status == CP_OK)
        status = cp_step_demand_price(predictor->pricer, recipe, accelerators, &demand, err);
    if (status == CP_OK)
        cp_step_answer(&predictor->evidence, recipe, &demand, prediction);
    return status;
}

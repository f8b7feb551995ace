#include "model/calibrate/joint/levels.h"

#include <stdlib.h>
#include <string.h>

#include "hwdb/shared_values.h"
#include "model/calibrate/fit.h"

size_t cp_class_of(const cp_view *view, size_t parameter)
{
    cp_owner owner = cp_model_schema()->parameters[parameter].owner;

    if (owner == CP_OF_ACCELERATOR)
        return view->accelerator;
    return owner == CP_OF_NETWORK ? view->network : 0;
}

size_t cp_shared_level(const cp_level_values *at, const cp_view *view, size_t parameter)
{
    size_t level = cp_class_of(view, parameter);

    return at->held[level][parameter] ? level : 0;
}

size_t cp_level_for(const cp_level_values *at, const cp_view *view, size_t parameter)
{
    size_t own = cp_level_of_profile(view->profile);

    return at->held[own][parameter] ? own : cp_shared_level(at, view, parameter);
}

void cp_view_values(const cp_level_values *at, const cp_view *view, cp_profile *profile)
{
    const cp_profile_schema *schema = cp_model_schema();

    profile->model_version = schema->model_version;
    for (size_t i = 0; i < schema->count; i++) {
        profile->values[i] = at->values[cp_level_for(at, view, i)][i];
        profile->fitted[i] = at->held[cp_level_of_profile(view->profile)][i];
        profile->shared[i] = !profile->fitted[i] && schema->parameters[i].owner != CP_OF_PROFILE;
    }
}

void cp_level_values_start(cp_level_values *at)
{
    const cp_profile_schema *schema = cp_model_schema();

    memset(at, 0, sizeof *at);
    for (size_t level = 0; level < CP_MAX_LEVELS; level++)
        for (size_t i = 0; i < schema->count; i++)
            at->values[level][i] = schema->parameters[i].initial;
}

static size_t find_class(cp_joint_levels *levels, const cp_hardware *hardware, cp_owner owner)
{
    const char *name = cp_hardware_class(hardware, owner);
    size_t index = 0;

    while (name && index < levels->class_count && strcmp(levels->class_names[index], name) != 0)
        index++;
    if (name && index == levels->class_count)
        levels->class_names[levels->class_count++] = name;
    return index;
}

static cp_view view_on(cp_joint_levels *levels, size_t profile, const cp_hardware *hardware)
{
    cp_view view = {.profile = profile};

    (void)find_class(levels, hardware, CP_OF_ANY);
    view.accelerator = find_class(levels, hardware, CP_OF_ACCELERATOR);
    view.network = find_class(levels, hardware, CP_OF_NETWORK);
    return view;
}

/* A limit that does not bind has no slope, so each parameter is tried at both of its bounds. */
static void find_reads(const cp_observation *observation, cp_profile *profile, bool *reads)
{
    const cp_profile_schema *schema = cp_model_schema();
    cp_candidate candidate;
    double us = cp_fit_predict(profile, observation, &candidate);

    for (size_t i = 0; i < schema->count; i++) {
        const cp_parameter *parameter = &schema->parameters[i];

        if (parameter->owner == CP_OF_PROFILE)
            continue;
        profile->values[i] = parameter->min;
        reads[i] = cp_fit_predict(profile, observation, &candidate) != us;
        profile->values[i] = parameter->max;
        reads[i] = reads[i] || cp_fit_predict(profile, observation, &candidate) != us;
        profile->values[i] = parameter->initial;
    }
}

cp_status cp_levels_init(const cp_joint_problem *problem, cp_joint_levels *levels, cp_error *err)
{
    cp_level_values *initial = malloc(sizeof *initial);
    cp_profile profile;

    *levels = (cp_joint_levels){.problem = problem,
                                .view_of = calloc(problem->row_count, sizeof *levels->view_of),
                                .reads = calloc(problem->row_count, sizeof *levels->reads)};
    if (!initial || !levels->view_of || !levels->reads) {
        free(initial);
        return cp_out_of_memory(err);
    }
    cp_level_values_start(initial);
    for (size_t i = 0; i < problem->profile_count; i++)
        levels->homes[i] = view_on(levels, i, problem->hardware[i]);
    for (size_t i = 0; i < problem->row_count; i++) {
        const cp_joint_row *row = &problem->rows[i];
        cp_view view = view_on(levels, row->profile, row->observation.comm.topology.hardware);
        size_t index = 0;

        while (index < levels->view_count && memcmp(&levels->views[index], &view, sizeof view) != 0)
            index++;
        if (index == CP_MAX_VIEWS) {
            free(initial);
            return cp_fail(err, CP_ERR_INPUT, "more than %d kinds of hardware", CP_MAX_VIEWS);
        }
        levels->views[index] = view;
        levels->view_count += index == levels->view_count;
        levels->view_of[i] = index;
        profile = *problem->profiles[row->profile];
        cp_view_values(initial, &view, &profile);
        find_reads(&row->observation, &profile, levels->reads[i]);
    }
    free(initial);
    return CP_OK;
}

void cp_levels_free(cp_joint_levels *levels)
{
    free(levels->view_of);
    free(levels->reads);
}

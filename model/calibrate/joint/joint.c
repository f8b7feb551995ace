#include "model/calibrate/joint/joint.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/calibrate/fit.h"
#include "model/calibrate/joint/levels.h"
#include "model/parameters.h"

/* These are the widths of the priors. The rows of one run are far from independent, so the widths
 * are much less than the distances that the values really move. */
#define ANY_WIDTH 0.3
#define CLASS_WIDTH 0.15
#define PROFILE_WIDTH 0.13
#define CLASSLESS_WIDTH 0.5

/* A profile that departs from its class by less than this share holds no value. */
#define LEAST_DEPARTURE 0.02

#define SLOTS (CP_MAX_LEVELS * CP_MAX_PARAMETERS)

/* One fit to some of the rows. A slot is a place in cp_level_values.values, counted flat. */
typedef struct {
    const cp_joint_levels *levels;
    cp_level_values *at;
    size_t family; /* families have no parameter in common, so each is fitted alone */
    size_t *rows;
    size_t row_count;
    cp_fit_row *fit_rows;
    cp_fit views[CP_MAX_VIEWS]; /* for their profiles, and what they know of slopes */

    /* The solver has these by slot. */
    cp_parameter parameters[SLOTS];
    double initial[SLOTS];
    size_t unknown_of[SLOTS];

    size_t slots[SLOTS];
    cp_pull pulls[SLOTS];
    size_t unknowns;
} joint_fit;

static size_t slot_of(size_t level, size_t parameter)
{
    return level * CP_MAX_PARAMETERS + parameter;
}

static bool in_family(const joint_fit *fit, size_t profile)
{
    return cp_family_of_runtime(fit->levels->problem->hardware[profile]->runtime.kind) ==
           fit->family;
}

static void on_move(void *context)
{
    joint_fit *fit = context;
    const cp_joint_levels *levels = fit->levels;

    for (size_t i = 0; i < levels->view_count; i++)
        cp_view_values(fit->at, &levels->views[i], &fit->views[i].profile);
    for (size_t i = 0; i < fit->row_count; i++) {
        cp_fit_row *row = &fit->fit_rows[i];

        row->us = cp_fit_predict(&fit->views[levels->view_of[fit->rows[i]]].profile,
                                 row->observation, &row->candidate);
    }
}

static double root_weight(const joint_fit *fit, size_t row)
{
    return sqrt(fit->levels->problem->rows[fit->rows[row]].weight);
}

static double residual_of(void *context, size_t row)
{
    const joint_fit *fit = context;

    return root_weight(fit, row) *
           cp_residual(fit->fit_rows[row].us, fit->fit_rows[row].observation->us);
}

static size_t slopes_of(void *context, size_t row, cp_slope *slopes)
{
    joint_fit *fit = context;
    size_t view = fit->levels->view_of[fit->rows[row]];
    size_t read[CP_MAX_PARAMETERS];
    size_t count = 0;

    for (size_t i = 0; i < cp_model_schema()->count; i++)
        if (fit->levels->reads[fit->rows[row]][i])
            read[count++] = i;
    count = cp_fit_slopes(&fit->views[view], &fit->fit_rows[row], read, count, slopes);
    for (cp_slope *at = slopes; at < slopes + count; at++) {
        size_t i = read[at->index];
        size_t slot = slot_of(cp_level_for(fit->at, &fit->levels->views[view], i), i);

        *at = (cp_slope){fit->unknown_of[slot], root_weight(fit, row) * at->slope};
    }
    return count;
}

/* A level holds the parameters that some of its rows read. */
static void hold_what_is_read(const joint_fit *fit)
{
    const cp_profile_schema *schema = cp_model_schema();

    for (size_t row = 0; row < fit->row_count; row++) {
        const cp_view *view = &fit->levels->views[fit->levels->view_of[fit->rows[row]]];

        for (size_t i = 0; i < schema->count; i++) {
            if (!fit->levels->reads[fit->rows[row]][i])
                continue;
            fit->at->held[0][i] = fit->at->held[cp_class_of(view, i)][i] = true;
            fit->at->held[cp_level_of_profile(view->profile)][i] = schema->parameters[i].varies;
        }
    }
}

static size_t level_above(const joint_fit *fit, size_t level, size_t parameter)
{
    if (level < CP_MAX_JOINT_CLASSES)
        return 0;
    return cp_shared_level(fit->at, &fit->levels->homes[level - CP_MAX_JOINT_CLASSES], parameter);
}

static double width_of(const joint_fit *fit, size_t level, size_t index)
{
    const cp_parameter *parameter = &cp_model_schema()->parameters[index];
    double span = log(parameter->max / parameter->min) / 4;

    if (level < CP_MAX_JOINT_CLASSES)
        return span * (level ? CLASS_WIDTH : ANY_WIDTH);

    /* An accelerator that has no class is a generation of its own. */
    bool classless = parameter->owner == CP_OF_ACCELERATOR &&
                     fit->levels->homes[level - CP_MAX_JOINT_CLASSES].accelerator == 0;

    return span * (classless ? CLASSLESS_WIDTH : PROFILE_WIDTH);
}

static cp_status solve(joint_fit *fit, cp_error *err)
{
    fit->unknowns = 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        size_t level = slot / CP_MAX_PARAMETERS;
        size_t i = slot % CP_MAX_PARAMETERS;

        if (!fit->at->held[level][i] || cp_family_of(i) != fit->family)
            continue;
        fit->parameters[slot] = cp_model_schema()->parameters[i];
        fit->initial[slot] = fit->parameters[slot].initial;
        fit->unknown_of[slot] = fit->unknowns;
        fit->slots[fit->unknowns] = slot;
        fit->pulls[fit->unknowns++] = (cp_pull){
            fit->unknown_of[slot_of(level_above(fit, level, i), i)], width_of(fit, level, i)};
    }
    const cp_least_squares problem = {.parameters = fit->parameters,
                                      .values = (double *)fit->at->values,
                                      .prior = fit->initial,
                                      .pulls = fit->pulls,
                                      .thorough = true,
                                      .free = fit->slots,
                                      .free_count = fit->unknowns,
                                      .row_count = fit->row_count,
                                      .context = fit,
                                      .moved = on_move,
                                      .residual = residual_of,
                                      .slopes = slopes_of};

    return cp_solve(&problem, err);
}

static double departure_of(const joint_fit *fit, size_t level, size_t index)
{
    return fabs(log(fit->at->values[level][index] /
                    fit->at->values[level_above(fit, level, index)][index]));
}

/* A profile keeps its clearest departures, and no more of them than its rows can afford. */
static void keep_departures(const joint_fit *fit, size_t profile)
{
    const size_t level = cp_level_of_profile(profile);
    double strength[CP_MAX_PARAMETERS] = {0};
    size_t rows = 0;

    for (size_t i = 0; i < fit->row_count; i++)
        rows += fit->levels->problem->rows[fit->rows[i]].profile == profile;
    for (size_t i = 0; i < CP_MAX_PARAMETERS; i++)
        if (fit->at->held[level][i] && departure_of(fit, level, i) >= LEAST_DEPARTURE)
            strength[i] = departure_of(fit, level, i) / width_of(fit, level, i);
    for (size_t i = 0; i < CP_MAX_PARAMETERS; i++) {
        size_t stronger = 0;

        for (size_t j = 0; j < CP_MAX_PARAMETERS; j++)
            stronger += strength[j] > strength[i];
        fit->at->held[level][i] = strength[i] > 0 && stronger < cp_parameter_budget(rows);
    }
}

/* What one fit gives. */
typedef struct {
    cp_level_values at;
    cp_profile profiles[CP_MAX_JOINT_PROFILES];
} joint_model;

typedef struct {
    cp_joint_levels levels;
    cp_prediction *held_out;
} joint_context;

/* Records each profile's errors and coverage from those of the fit's rows that are its own. */
static cp_status assess(const joint_fit *fit, cp_profile *profiles, cp_error *err)
{
    const cp_joint_levels *levels = fit->levels;
    cp_estimate *own = calloc(fit->row_count + 1, sizeof *own);
    double *scratch = calloc(fit->row_count + 1, sizeof *scratch);
    cp_status status = own && scratch ? CP_OK : cp_out_of_memory(err);

    for (size_t index = 0; index < levels->problem->profile_count && own && scratch; index++) {
        cp_profile *profile = &profiles[index];
        size_t count = 0;

        if (!in_family(fit, index))
            continue;
        for (size_t i = 0; i < fit->row_count; i++) {
            size_t view = levels->view_of[fit->rows[i]];

            if (levels->views[view].profile == index)
                own[count++] =
                    cp_estimate_of(&fit->views[view].profile, fit->fit_rows[i].observation);
        }
        *profile = *levels->problem->profiles[index];
        cp_view_values(fit->at, &levels->homes[index], profile);
        profile->published = true;
        profile->rows = (int)count;
        profile->error = cp_accuracy_of(own, count, scratch);
        cp_set_coverage(own, count, profile);
        cp_set_uncertainty(own, count, scratch, profile);
    }
    free(scratch);
    free(own);
    return status;
}

static cp_status fit_family(joint_fit *fit, const size_t *rows, size_t count, cp_error *err)
{
    const cp_joint_problem *problem = fit->levels->problem;

    fit->row_count = 0;
    for (const size_t *row = rows; row < rows + count; row++) {
        if (!in_family(fit, problem->rows[*row].profile))
            continue;
        fit->fit_rows[fit->row_count].observation = &problem->rows[*row].observation;
        fit->rows[fit->row_count++] = *row;
    }
    if (fit->row_count == 0)
        return CP_OK;
    hold_what_is_read(fit);

    cp_status status = solve(fit, err);

    for (size_t i = 0; i < problem->profile_count; i++)
        if (in_family(fit, i))
            keep_departures(fit, i);
    return status == CP_OK ? solve(fit, err) : status;
}

static cp_status fit_families(joint_fit *fit, const size_t *rows, size_t count, joint_model *made,
                              cp_error *err)
{
    static const cp_runtime_kind runtimes[] = {CP_RUNTIME_NCCL, CP_RUNTIME_NEURON};
    const cp_joint_levels *levels = fit->levels;
    cp_status status = CP_OK;

    fit->at = &made->at;
    cp_level_values_start(fit->at);
    for (size_t i = 0; i < levels->view_count; i++)
        fit->views[i].profile = *levels->problem->profiles[levels->views[i].profile];
    for (size_t i = 0; i < CP_COUNT(runtimes) && status == CP_OK; i++) {
        fit->family = cp_family_of_runtime(runtimes[i]);
        status = fit_family(fit, rows, count, err);
        if (status == CP_OK)
            status = assess(fit, made->profiles, err);
    }
    return status;
}

static cp_status fit_rows(const void *context, const size_t *rows, size_t count, void *model,
                          cp_error *err)
{
    joint_fit *fit = calloc(1, sizeof *fit);
    cp_status status = CP_OK;

    if (!fit)
        return cp_out_of_memory(err);
    fit->levels = &((const joint_context *)context)->levels;
    fit->rows = calloc(count + 1, sizeof *fit->rows);
    fit->fit_rows = calloc(count + 1, sizeof *fit->fit_rows);
    if (!fit->rows || !fit->fit_rows)
        status = cp_out_of_memory(err);
    else
        status = fit_families(fit, rows, count, model, err);
    free(fit->fit_rows);
    free(fit->rows);
    free(fit);
    return status;
}

/* The row's own platform says how it departs from the one that the profile is for. */
static void predict(const cp_joint_levels *levels, const joint_model *model, size_t index,
                    cp_prediction *prediction)
{
    const cp_joint_row *row = &levels->problem->rows[index];
    cp_profile profile = model->profiles[row->profile];
    cp_comm comm = row->observation.comm;
    cp_error unused; /* the row was answered when it was read */

    cp_view_values(&model->at, &levels->views[levels->view_of[index]], &profile);
    profile.borrowed = comm.profile->borrowed;
    profile.departure = comm.profile->departure;
    comm.profile = &profile;
    (void)cp_predict(&comm, &row->observation.query, prediction, &unused);
}

static void predict_held_out(void *context, const void *model, size_t row)
{
    joint_context *joint = context;

    predict(&joint->levels, model, row, &joint->held_out[row]);
}

static void conclude(const cp_joint_levels *levels, const joint_model *model,
                     cp_joint_result *result)
{
    result->class_count = levels->class_count;
    for (size_t i = 0; i < levels->class_count; i++) {
        cp_profile *class = &result->classes[i];

        memset(class, 0, sizeof *class);
        (void)snprintf(class->name, sizeof class->name, "%s", levels->class_names[i]);
        memcpy(class->values, model->at.values[i], sizeof class->values);
        memcpy(class->fitted, model->at.held[i], sizeof class->fitted);
    }
    memcpy(result->profiles, model->profiles, sizeof result->profiles);
    for (size_t i = 0; i < levels->problem->row_count && levels->problem->fold_count == 1; i++)
        predict(levels, model, i, &result->predictions[i]);
}

cp_status cp_fit_jointly(const cp_joint_problem *problem, cp_joint_result *result, cp_error *err)
{
    joint_context joint = {.held_out = result->predictions};
    joint_model *model = calloc(1, sizeof *model);
    unsigned char *folds = calloc(problem->row_count + 1, sizeof *folds);
    const cp_fitter fitter = {.row_count = problem->row_count,
                              .folds = folds,
                              .fold_count = problem->fold_count,
                              .model_size = sizeof *model,
                              .context = &joint,
                              .fit = fit_rows,
                              .predict = predict_held_out};

    if (!model || !folds) {
        free(model);
        free(folds);
        return cp_out_of_memory(err);
    }
    for (size_t i = 0; i < problem->row_count; i++)
        folds[i] = (unsigned char)problem->rows[i].fold;

    cp_status status = cp_levels_init(problem, &joint.levels, err);

    if (status == CP_OK)
        status = cp_cross_validate(&fitter, model, err);
    if (status == CP_OK)
        conclude(&joint.levels, model, result);
    cp_levels_free(&joint.levels);
    free(folds);
    free(model);
    return status;
}

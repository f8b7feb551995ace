#include "model/step/calibrate/from_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/phrase.h"
#include "base/units.h"
#include "hwdb/platform_match.h"
#include "model/score/score.h"
#include "model/step/runs.h"

/* The platform of the latest row, with what prices its collectives. */
typedef struct {
    char name[PATH_MAX];
    cp_platform *opened;
    cp_comm job;
    cp_query query;
    cp_call_pricer *pricer;
} machine;

static void close_machine(machine *m)
{
    cp_call_pricer_close(m->pricer);
    cp_platform_free(m->opened);
    m->pricer = NULL;
    m->opened = NULL;
}

static cp_status use_platform(machine *m, const cp_platform *only, const char *name, cp_error *err)
{
    const cp_profile *profile = NULL;

    if (m->pricer && (only || strcmp(name, m->name) == 0))
        return CP_OK;
    close_machine(m);
    (void)snprintf(m->name, sizeof m->name, "%s", name);
    m->query = cp_query_best(CP_ALLREDUCE, 0);
    m->query.pick = CP_PICK_DEFAULT;
    if (!only && cp_platform_load(name, NULL, 0, cp_model_schema(), &m->opened, err) != CP_OK)
        return CP_ERR_INPUT;

    const cp_platform *platform = only ? only : m->opened;
    if (cp_platform_profile(platform, NULL, &profile, err) ||
        cp_comm_init(platform, profile, (cp_shape){1, 0, 1}, NULL, &m->job, err))
        return CP_ERR_INPUT;
    return cp_call_pricer_open(&m->job, NULL, &m->query, &m->pricer, err);
}

static cp_status add_sample(machine *m, const cp_step_run *run, size_t line,
                            cp_step_samples *samples, cp_error *err)
{
    const cp_platform *platform = m->job.platform;

    if (samples->count == CP_MAX_STEP_SAMPLES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d runs", CP_MAX_STEP_SAMPLES);
    if (!CP_RESERVE(samples->items, samples->capacity, samples->count + 1))
        return cp_out_of_memory(err);

    cp_step_sample *s = &samples->items[samples->count];
    *s = (cp_step_sample){
        .recipe = run->recipe, .us = run->us, .memory_bytes = run->memory_bytes, .line = line};
    memcpy(s->platform, platform->name, sizeof s->platform);
    if (cp_step_demand_init(platform, &s->recipe, run->accelerators, &s->demand, err) ||
        cp_step_demand_price(m->pricer, &s->recipe, run->accelerators, &s->demand, err))
        return CP_ERR_INPUT;

    double least_us = s->demand.work.model_flops / run->accelerators / s->demand.device.flops;
    if (s->us > 0 && s->us < least_us)
        return cp_fail(err, CP_ERR_INPUT,
                       "step_ms: %s is faster than the datasheet's FLOP/s allow, which is %s; "
                       "expected milliseconds, and the batch of the whole job",
                       cp_format_time(s->us).text, cp_format_time(least_us).text);
    samples->count++;
    return CP_OK;
}

static cp_status read_samples(cp_step_reader *reader, const cp_platform *only, machine *m,
                              cp_step_samples *samples, size_t *others, cp_error *err)
{
    cp_platform_matcher matcher = {.platform = only};
    cp_row_status read = CP_ROW_OK;
    cp_step_run run;

    while ((read = cp_step_reader_next(reader, &run, err)) == CP_ROW_OK) {
        size_t line = cp_csv_line(reader->csv);

        if (only && *run.platform && !cp_platform_matches(&matcher, run.platform))
            ++*others;
        else if ((run.us > 0 || run.memory_bytes > 0) &&
                 (use_platform(m, only, run.platform, err) ||
                  add_sample(m, &run, line, samples, err)))
            return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", cp_csv_file(reader->csv), line);
    }
    return read == CP_ROW_END ? CP_OK : CP_ERR_INPUT;
}

cp_status cp_step_samples_load(const char *path, const cp_platform *only, cp_step_samples *samples,
                               size_t *others, cp_error *err)
{
    cp_step_reader reader;
    machine m = {0};
    cp_status status = cp_step_reader_open(path, CP_READ_TIMINGS, &reader, err);

    if (status != CP_OK)
        return status;
    status = read_samples(&reader, only, &m, samples, others, err);
    close_machine(&m);
    cp_csv_close(reader.csv);
    return status;
}

/* A model that was misread would put its error into the stack's fit. Each is named once. */
static void warn_of_models(const cp_step_samples *samples, const cp_warnings *warnings)
{
    for (const cp_step_sample *s = samples->items; s < samples->items + samples->count; s++) {
        const char *caveat = s->recipe.model.caveat;
        const cp_step_sample *first = samples->items;

        while (*caveat && strcmp(first->recipe.model.caveat, caveat) != 0)
            first++;
        if (*caveat && first == s)
            cp_warn(warnings, "%s", caveat);
    }
}

static cp_status load_files(const cp_platform *platform, const char *const *paths, size_t count,
                            const cp_warnings *warnings, cp_step_samples *samples, char *list,
                            cp_error *err)
{
    size_t others = 0;

    for (size_t i = 0; i < count; i++) {
        cp_status status = cp_step_samples_load(paths[i], platform, samples, &others, err);

        if (status != CP_OK)
            return status;
        if (!strstr(list, cp_base_name(paths[i])))
            cp_append(list, CP_TEXT_SIZE, ", ", "%s", cp_base_name(paths[i]));
    }
    if (samples->count == 0 && others)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected rows for '%s', and found %zu of other platforms only",
                       platform->name, others);
    if (samples->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected rows that give step_ms or memory_gib",
                       cp_file_name(paths[0]));
    if (others)
        cp_warn(warnings, "left out %zu rows of other platforms", others);
    warn_of_models(samples, warnings);
    return CP_OK;
}

/* Returns the errors of some values on a profile's samples. errors has room for them all. */
static cp_accuracy errors_of(const cp_step_samples *samples, const cp_step_profile *profile,
                             const double *values, bool memory, double *errors)
{
    double terms[CP_STEP_TERM_COUNT], parts[CP_MEMORY_PART_COUNT];
    size_t count = 0;
    int stage = 0;

    for (const cp_step_sample *s = samples->items; s < samples->items + samples->count; s++) {
        double measured = memory ? s->memory_bytes : s->us;

        if (measured > 0 && cp_step_profile_has(profile, s))
            errors[count++] =
                cp_relative_error(memory ? cp_step_memory_of(&s->demand, values, parts, &stage)
                                         : cp_step_time_of(&s->demand, values, terms),
                                  measured);
    }
    return cp_score_of(errors, count).error;
}

static cp_status assess(const cp_step_samples *samples, cp_step_calibration *c, cp_error *err)
{
    double *errors = calloc(samples->count + 1, sizeof *errors);

    if (!errors)
        return cp_out_of_memory(err);
    c->first = (size_t)(cp_step_profile_for(&c->profiles, &samples->items[0].recipe.stack) -
                        c->profiles.items);
    for (size_t i = c->first; i < c->profiles.count; i++) {
        const cp_step_profile *p = &c->profiles.items[i];
        const cp_step_profile *parent = cp_step_profile_named(&c->profiles, p->parent, false);

        c->before[i] = errors_of(samples, p, parent->values, false, errors);
        c->memory[i] = errors_of(samples, p, p->values, true, errors);
    }
    free(errors);
    return CP_OK;
}

cp_status cp_step_calibrate_files(const cp_platform *platform, const char *const *paths,
                                  size_t path_count, const cp_warnings *warnings,
                                  cp_step_calibration **result, cp_error *err)
{
    cp_step_calibration *made = calloc(1, sizeof *made);
    cp_step_samples samples = {0};

    if (!made)
        return cp_out_of_memory(err);

    cp_status status = cp_step_profiles_load(platform, &made->profiles, err);
    if (status == CP_OK)
        status = load_files(platform, paths, path_count, warnings, &samples,
                            made->profiles.fitted_to, err);
    if (status == CP_OK)
        status = cp_step_fit_and_score(&samples, true, &made->profiles, &made->fold, err);
    if (status == CP_OK)
        status = assess(&samples, made, err);
    free(samples.items);
    if (status == CP_OK)
        *result = made;
    else
        free(made);
    return status;
}

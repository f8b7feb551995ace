/* A profile's free parameters are pulled towards its parent's, so a stack with few runs stays near
 * what the others showed, and a single run moves most the parameters that vary most. */
#include "model/step/calibrate/fit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "model/calibrate/solver.h"

#define MAX_SLOTS (CP_MAX_STEP_PROFILES * CP_STEP_PARAMETER_COUNT)
#define NO_SLOT SIZE_MAX
/* A profile frees a parameter if moving it by its width would change the runs by this much, as a
 * sum of squared shares. The bar is high only where a parent is fitted alongside. */
#define LEAST_INFLUENCE 0.012
#define LEAST_OWN_INFLUENCE 1e-6
/* Runs of one model, platform and stack err alike, so beyond this many each counts for less. */
#define INDEPENDENT_RUNS 6.0

typedef struct {
    const cp_step_sample *sample;
    size_t profile;
    bool memory;
    double weight;
} observation;

typedef struct {
    cp_step_profiles *profiles;
    size_t first; /* the profiles from here on are being fitted */
    observation *observations;
    size_t count;

    /* A slot is one free value. Each parameter of a profile reads its own, an ancestor's or none.
     */
    size_t slots[CP_MAX_STEP_PROFILES][CP_STEP_PARAMETER_COUNT];
    size_t slot_count;
    cp_parameter parameters[MAX_SLOTS];
    double values[MAX_SLOTS], prior[MAX_SLOTS];
    cp_pull pulls[MAX_SLOTS];
    size_t free[MAX_SLOTS];
} fit;

/* Making the profiles */

static const char *name_of(const cp_stack *stack)
{
    return *stack->name ? stack->name : CP_ANY_STACK;
}

bool cp_step_profile_has(const cp_step_profile *profile, const cp_step_sample *sample)
{
    const cp_stack *stack = &sample->recipe.stack;

    return strcmp(profile->name, name_of(stack)) == 0 ||
           (!profile->own && (!*profile->parent || strcmp(profile->name, stack->family) == 0 ||
                              strcmp(profile->name, stack->base) == 0));
}

/* Finds a profile, or adds it as a copy of its parent, which is NULL for the root. */
static cp_status ensure(cp_step_profiles *profiles, const char *name, bool own,
                        const cp_step_profile **parent, cp_error *err)
{
    const cp_step_profile *found = cp_step_profile_named(profiles, name, own);

    if (!*name || found) {
        *parent = found ? found : *parent;
        return CP_OK;
    }
    if (profiles->count == CP_MAX_STEP_PROFILES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d stacks, the shipped ones included",
                       CP_MAX_STEP_PROFILES);

    cp_step_profile *made = &profiles->items[profiles->count++];
    *made = (cp_step_profile){.own = own};
    (void)snprintf(made->name, sizeof made->name, "%s", name);
    if (*parent)
        memmove(made->parent, (*parent)->name, sizeof made->parent);
    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++)
        made->values[i] = *parent ? (*parent)->values[i] : cp_step_parameters[i].initial;
    *parent = made;
    return CP_OK;
}

static cp_status find_profile(fit *f, const cp_stack *stack, bool own, size_t *index, cp_error *err)
{
    const char *const lineage[] = {CP_ANY_STACK, stack->base, stack->family, stack->name};
    cp_step_profiles *profiles = f->profiles;
    const cp_step_profile *at = own ? cp_step_shipped_profile_for(profiles, stack) : NULL;
    cp_status status = own ? ensure(profiles, name_of(stack), true, &at, err) : CP_OK;

    for (size_t i = 0; i < CP_COUNT(lineage) && !own && status == CP_OK; i++)
        status = ensure(profiles, lineage[i], false, &at, err);
    *index = (size_t)(at - profiles->items);
    return status;
}

/* Drops the profiles that this fit replaces. */
static void drop_earlier(const cp_step_samples *samples, bool own, cp_step_profiles *profiles)
{
    size_t kept = 0;

    for (size_t i = 0; i < profiles->count && own; i++) {
        bool replaced = false;

        for (size_t k = 0; k < samples->count && profiles->items[i].own && !replaced; k++)
            replaced = cp_step_profile_has(&profiles->items[i], &samples->items[k]);
        if (!replaced)
            profiles->items[kept++] = profiles->items[i];
    }
    profiles->count = kept;
}

static void add_platform(cp_step_profile *p, const char *name)
{
    const size_t length = strlen(name);

    for (const char *at = p->platforms; *at; at += strcspn(at, ","), at += strspn(at, ", "))
        if (strcspn(at, ",") == length && strncmp(at, name, length) == 0)
            return;
    cp_append(p->platforms, sizeof p->platforms, ", ", "%s", name);
}

static void cover(cp_step_profile *p, const cp_step_sample *sample)
{
    double at[CP_STEP_DIMENSION_COUNT];

    cp_step_coordinates(&sample->recipe, &sample->demand, at);
    for (int i = 0; i < CP_STEP_DIMENSION_COUNT; i++)
        p->extents[i] = (cp_interval){p->rows ? cp_min(p->extents[i].min, at[i]) : at[i],
                                      cp_max(p->extents[i].max, at[i])};
    p->rows++;
    if (!p->own)
        add_platform(p, sample->platform);
}

/* Observations */

static bool alike(const observation *a, const observation *b)
{
    const cp_transformer *m = &a->sample->recipe.model, *n = &b->sample->recipe.model;

    return a->profile == b->profile && a->memory == b->memory && m->layers == n->layers &&
           m->hidden == n->hidden && strcmp(a->sample->platform, b->sample->platform) == 0;
}

static void set_weights(fit *f)
{
    for (observation *a = f->observations; a < f->observations + f->count; a++) {
        double peers = 0;

        for (const observation *b = f->observations; b < f->observations + f->count; b++)
            peers += alike(a, b);
        a->weight = sqrt(sqrt(cp_min(INDEPENDENT_RUNS / peers, 1)));
    }
}

static cp_status observe(fit *f, const cp_step_sample *sample, bool own, cp_error *err)
{
    size_t profile = 0;

    if (find_profile(f, &sample->recipe.stack, own, &profile, err) != CP_OK)
        return CP_ERR_INPUT;
    if (sample->us > 0)
        f->observations[f->count++] = (observation){sample, profile, false, 1};
    if (sample->memory_bytes > 0)
        f->observations[f->count++] = (observation){sample, profile, true, 1};
    for (size_t i = f->first; i <= profile && sample->us > 0; i++)
        if (cp_step_profile_has(&f->profiles->items[i], sample))
            cover(&f->profiles->items[i], sample);
    return CP_OK;
}

static double predict(const observation *o, const double *values)
{
    double terms[CP_STEP_TERM_COUNT], parts[CP_MEMORY_PART_COUNT];
    int stage = 0;

    return o->memory ? cp_step_memory_of(&o->sample->demand, values, parts, &stage)
                     : cp_step_time_of(&o->sample->demand, values, terms);
}

static double predict_nudged(const observation *o, double *values, int parameter)
{
    double kept = values[parameter];

    values[parameter] *= 1 + CP_NUDGE;

    double nudged = predict(o, values);
    values[parameter] = kept;
    return nudged;
}

static double miss_of(const observation *o, double predicted)
{
    return o->weight * cp_residual(predicted, o->memory ? o->sample->memory_bytes : o->sample->us);
}

static bool bears_on(const observation *o, int parameter)
{
    return o->memory == (parameter >= CP_SP_STORED);
}

/* Choosing what is free */

static double influence(fit *f, size_t profile, int parameter)
{
    cp_step_profile *p = &f->profiles->items[profile];
    double sum = 0;

    for (const observation *o = f->observations; o < f->observations + f->count; o++)
        if (bears_on(o, parameter) && cp_step_profile_has(p, o->sample)) {
            double slope =
                (predict_nudged(o, p->values, parameter) / predict(o, p->values) - 1) / CP_NUDGE;

            sum += slope * slope * o->weight * o->weight;
        }
    return sum;
}

/* Returns how far a parameter of this profile may stray from its parent's, or 0 if it may not. */
static double width_of(const cp_step_profile *p, int parameter)
{
    const cp_step_freedom freedom = cp_step_freedoms[parameter];

    if (p->own)
        return freedom.stack > 0 ? freedom.stack : freedom.any / 3;
    if (!*p->parent)
        return freedom.any;
    /* Only a stack that ran on several generations shows how much its kernels gain from each. */
    if (parameter < CP_SP_MATMUL_SM103)
        return strcmp(p->parent, CP_ANY_STACK) == 0 &&
                       p->extents[CP_STEP_SM].min < p->extents[CP_STEP_SM].max
                   ? freedom.stack
                   : 0;
    if (cp_stack_named(p->name).version > 0)
        return freedom.version;
    return strcmp(p->parent, CP_ANY_STACK) == 0 ? freedom.stack : freedom.stack / 2;
}

static void add_slots(fit *f, size_t profile)
{
    cp_step_profile *p = &f->profiles->items[profile];
    const cp_step_profile *parent =
        p->own ? NULL : cp_step_profile_named(f->profiles, p->parent, false);
    double least = parent ? LEAST_INFLUENCE : LEAST_OWN_INFLUENCE;

    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++) {
        size_t inherited = parent ? f->slots[parent - f->profiles->items][i] : NO_SLOT;
        size_t slot = f->slot_count;
        double width = width_of(p, i);

        p->fitted[i] = width > 0 && influence(f, profile, i) * width * width >= least;
        f->slots[profile][i] = p->fitted[i] ? slot : inherited;
        if (!p->fitted[i])
            continue;
        f->parameters[slot] = cp_step_parameters[i];
        f->values[slot] = f->prior[slot] = p->values[i];
        f->pulls[slot] = (cp_pull){inherited == NO_SLOT ? slot : inherited, width};
        f->free[f->slot_count++] = slot;
    }
}

/* Solving */

static void moved(void *context)
{
    fit *f = context;

    for (size_t profile = f->first; profile < f->profiles->count; profile++)
        for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++)
            if (f->slots[profile][i] != NO_SLOT)
                f->profiles->items[profile].values[i] = f->values[f->slots[profile][i]];
}

static double residual(void *context, size_t row)
{
    const fit *f = context;
    const observation *o = &f->observations[row];

    return miss_of(o, predict(o, f->profiles->items[o->profile].values));
}

static size_t slopes(void *context, size_t row, cp_slope *found)
{
    const fit *f = context;
    const observation *o = &f->observations[row];
    double *values = f->profiles->items[o->profile].values;
    double before = residual(context, row);
    size_t count = 0;

    for (int i = 0; i < CP_STEP_PARAMETER_COUNT; i++) {
        if (!bears_on(o, i) || f->slots[o->profile][i] == NO_SLOT)
            continue;

        double slope = (miss_of(o, predict_nudged(o, values, i)) - before) / CP_NUDGE;
        if (slope != 0)
            found[count++] = (cp_slope){f->slots[o->profile][i], slope};
    }
    return count;
}

static cp_status solve(fit *f, cp_error *err)
{
    set_weights(f);
    for (size_t profile = f->first; profile < f->profiles->count; profile++)
        add_slots(f, profile);
    if (f->slot_count == 0)
        return CP_OK;
    return cp_solve(&(cp_least_squares){.parameters = f->parameters,
                                        .values = f->values,
                                        .prior = f->prior,
                                        .pulls = f->pulls,
                                        .free = f->free,
                                        .free_count = f->slot_count,
                                        .row_count = f->count,
                                        .thorough = true,
                                        .context = f,
                                        .moved = moved,
                                        .residual = residual,
                                        .slopes = slopes},
                    err);
}

cp_status cp_step_fit(const cp_step_samples *samples, const bool *left_out, bool own,
                      cp_step_profiles *profiles, cp_error *err)
{
    fit *f = calloc(1, sizeof *f);
    observation *observations = calloc(2 * samples->count + 1, sizeof *observations);
    cp_status status = f && observations ? CP_OK : cp_out_of_memory(err);

    if (status == CP_OK) {
        drop_earlier(samples, own, profiles);
        f->profiles = profiles;
        f->first = profiles->count;
        f->observations = observations;
    }
    for (size_t i = 0; i < samples->count && status == CP_OK; i++)
        if (!left_out || !left_out[i])
            status = observe(f, &samples->items[i], own, err);
    if (status == CP_OK)
        status = solve(f, err);
    free(observations);
    free(f);
    return status;
}

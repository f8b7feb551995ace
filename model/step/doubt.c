/* Each kind of ignorance has a spread, and independent ones add as squares. The spreads were chosen
 * so that fits which leave out a model, a platform or a stack hold nine of those runs in ten, as
 * docs/accuracy.md shows. No run tests those that are marked as assumed. */
#include "model/step/doubt.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LEAST_OWN_SPREAD 0.04
#define LEAST_PUBLISHED_SPREAD 0.12 /* the runs are from other people's clusters */
#define UNTESTED_SPREAD 0.20        /* no run was left out to test the fit */
#define EXPERTS_SPREAD 0.20
#define OUTSIDE_SPREAD 0.10
#define VERSION_SPREAD 0.10
#define PLATFORM_SPREAD 0.08
#define GENERATION_SPREAD 0.20
#define STACK_SPREAD 0.40
#define MIXER_SPREAD 0.25 /* assumed */
#define CHIP_SPREAD 0.90  /* assumed */

#define MEMORY_SPREAD 0.16
#define UNMEASURED_MEMORY_SPREAD 0.30 /* assumed */

typedef struct {
    double squares;
    bool settled; /* the note says enough, and lesser doubts stay out of it */
    cp_step_prediction *prediction;
} doubts;

/* Adds a doubt, and its words to the note. */
static CP_PRINTF(4, 5) void doubt(doubts *d, double spread, cp_basis basis, const char *note, ...)
{
    cp_step_prediction *p = d->prediction;
    size_t used = strlen(p->note);
    va_list arguments;

    d->squares += spread * spread;
    if (basis > p->basis)
        p->basis = basis;
    if (d->settled || used + 2 >= sizeof p->note)
        return;
    if (used)
        used += (size_t)snprintf(p->note + used, sizeof p->note - used, "; ");
    va_start(arguments, note);
    (void)vsnprintf(p->note + used, sizeof p->note - used, note, arguments);
    va_end(arguments);
}

/* Adds a doubt that leaves the basis as it is. */
static void widen(doubts *d, double spread)
{
    d->squares += spread * spread;
}

static bool covers(const cp_step_profile *profile, const double *at, int dimension)
{
    return at[dimension] >= profile->extents[dimension].min &&
           at[dimension] <= profile->extents[dimension].max;
}

bool cp_step_profile_is_tested(const cp_step_profile *profile)
{
    return profile->rows >= CP_STEP_ROWS_FOR_RANGE && profile->held_out_error.p90 > 0;
}

static double fit_spread(const cp_step_profile *p)
{
    if (!cp_step_profile_is_tested(p))
        return cp_max(UNTESTED_SPREAD, p->error.p90);
    return cp_max(p->held_out_error.p90, p->own ? LEAST_OWN_SPREAD : LEAST_PUBLISHED_SPREAD);
}

static void doubt_stack(doubts *d, const cp_step_evidence *e, const cp_stack *stack)
{
    const cp_step_profile *p = e->timed;
    bool general = strcmp(p->name, CP_ANY_STACK) == 0;

    if (e->assumed_stack)
        doubt(d, VERSION_SPREAD, CP_BASIS_EXTRAPOLATED,
              "no stack is named, so the platform's calibration of %s stands in", e->profile->name);
    if (general && !*stack->name && !p->own)
        doubt(d, STACK_SPREAD, CP_BASIS_DATASHEET,
              "no stack is named, so the range spans all that were measured");
    else if (general && *stack->name)
        doubt(d, STACK_SPREAD, CP_BASIS_DATASHEET,
              "no run of %s was fitted, so the range spans all stacks that were measured",
              stack->name);
    else if (strcmp(p->name, stack->base) == 0)
        doubt(d, GENERATION_SPREAD, CP_BASIS_DATASHEET,
              "no run of this stack was fitted, so %s stands in", p->name);
    else if (!general && strcmp(p->name, stack->name) != 0)
        doubt(d, VERSION_SPREAD, CP_BASIS_EXTRAPOLATED, "%s, so %s stands in",
              stack->version > 0 ? "this version was not measured" : "no version is named",
              p->name);
}

/* A shipped version's kernels are fitted with those of its whole stack. */
static const cp_step_profile *whole_stack(const cp_step_evidence *e, const cp_step_profile *p)
{
    const cp_step_profile *parent = !p->own && cp_stack_named(p->name).version > 0
                                        ? cp_step_profile_named(e->profiles, p->parent, false)
                                        : NULL;

    return parent ? parent : p;
}

static void doubt_hardware(doubts *d, const cp_step_evidence *e, const cp_step_profile *runs,
                           const double *at)
{
    if (e->measured_here) {
        d->settled = runs == e->profiles->items;
    } else if (at[CP_STEP_SM] == 0) {
        doubt(d, CHIP_SPREAD, CP_BASIS_DATASHEET, "no step was measured on this kind of chip");
        d->settled = true;
    } else {
        bool known = covers(runs, at, CP_STEP_SM);

        d->settled = runs == e->profiles->items;
        doubt(d, known ? PLATFORM_SPREAD : GENERATION_SPREAD, CP_BASIS_DATASHEET,
              "the stack was not measured on this %s", known ? "hardware" : "generation of GPU");
        d->settled |= !known;
    }
}

static void doubt_recipe(doubts *d, const cp_step_profile *runs, const cp_recipe *recipe,
                         const double *at)
{
    static const char *const nouns[CP_STEP_DIMENSION_COUNT] = {[CP_STEP_BITS] = "precision",
                                                               [CP_STEP_ACCELERATORS] = "scale",
                                                               [CP_STEP_HIDDEN] = "size of model"};
    const cp_sharding sharding = recipe->layout.sharding;
    int outside = CP_STEP_BITS;

    while (outside < CP_STEP_DIMENSION_COUNT && covers(runs, at, outside))
        outside++;
    if (outside < CP_STEP_DIMENSION_COUNT)
        doubt(d, OUTSIDE_SPREAD, CP_BASIS_EXTRAPOLATED, "the fitted runs do not cover this %s",
              nouns[outside] ? nouns[outside] : cp_step_dimensions[outside]);
    if (recipe->model.moe_layers && (!runs->own || outside < CP_STEP_DIMENSION_COUNT))
        widen(d, EXPERTS_SPREAD);
    if (runs->own && outside == CP_STEP_DIMENSION_COUNT)
        return;
    if (recipe->model.mixer_layers)
        doubt(d, MIXER_SPREAD, CP_BASIS_EXTRAPOLATED,
              "no published run has layers that mix tokens without attention");
    if (sharding == CP_SHARD_HSDP || sharding == CP_SHARD_GRADIENTS)
        doubt(d, OUTSIDE_SPREAD, CP_BASIS_EXTRAPOLATED, "no published run has sharding=%s",
              cp_sharding_names[sharding]);
}

/* Returns the share by which the step would grow if its exposed calls took as long as their own
 * ranges allow. */
static double calls_spread(const cp_step_demand *demand, const cp_step_prediction *p)
{
    double usual = 0, high = 0, exposed = 0;

    for (int role = 0; role < CP_ROLE_COUNT; role++) {
        usual += demand->calls_us[role];
        high += demand->calls_high_us[role];
    }
    for (int term = CP_STEP_TP; term < CP_STEP_TERM_COUNT; term++)
        exposed += p->terms[term];
    return usual > 0 ? exposed / p->us * (high / usual - 1) : 0;
}

void cp_step_set_range(const cp_step_evidence *e, const cp_recipe *recipe,
                       const cp_step_demand *demand, cp_step_prediction *p)
{
    const cp_step_profile *runs = whole_stack(e, e->timed);
    doubts d = {.prediction = p};
    double at[CP_STEP_DIMENSION_COUNT];

    cp_step_coordinates(recipe, demand, at);
    p->basis = CP_BASIS_CALIBRATED;
    p->note[0] = '\0';
    memcpy(p->profile, e->profile->name, sizeof p->profile);
    widen(&d, fit_spread(runs));
    doubt_stack(&d, e, &recipe->stack);
    doubt_hardware(&d, e, runs, at);
    doubt_recipe(&d, runs, recipe, at);
    if (p->basis != CP_BASIS_CALIBRATED || e->other_calls)
        widen(&d, calls_spread(demand, p));

    double factor = 1 + sqrt(d.squares);
    p->low_us = cp_max(p->us / factor, p->us * p->mfu);
    p->high_us = p->us * factor;
}

double cp_step_memory_spread(const cp_step_evidence *e, const cp_step_demand *demand)
{
    const cp_parallelism l = demand->arranged.layout;
    /* No published peak is of a run with any of these. */
    bool novel = l.recompute != CP_RECOMPUTE_NONE || l.vp > 1 || l.sharding >= CP_SHARD_FSDP ||
                 cp_dtypes[demand->precision].bytes < 2;
    const cp_step_profile *p = whole_stack(e, e->profile);
    bool measured = false;

    for (int i = CP_SP_STORED; i < CP_STEP_PARAMETER_COUNT && *p->parent; i++)
        measured |= p->fitted[i];
    return measured && !novel ? MEMORY_SPREAD : UNMEASURED_MEMORY_SPREAD;
}

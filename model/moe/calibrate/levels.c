/* Few model shapes are ever timed, so a kernel's own rows cannot settle all its parameters. Each
 * level is therefore pulled towards the one above, and all are solved together. A value that stays
 * near the one above is then given up, and the rest are solved again.
 *
 * A kernel that has a fit already is pulled towards that alone. */
#include "model/moe/calibrate/levels.h"

#include <math.h>
#include <stdlib.h>

#include "model/calibrate/fitter.h"
#include "model/calibrate/solver.h"

/* These are the widths of the pulls. */
#define GPU_WIDTH 0.05
#define BACKEND_WIDTH 0.07
#define KERNEL_WIDTH 0.4
#define LONE_KERNEL_WIDTH 0.25 /* towards fixed values, as when it has few rows */

#define LEAST_DEPARTURE 0.2 /* in the logarithm of a value, for a level to keep its own */

#define MOST_UNKNOWNS ((size_t)CP_MOE_MAX_FITS * CP_MOE_PARAMETER_COUNT)
#define FIXED SIZE_MAX

typedef struct level {
    cp_moe_fit fit;
    double prior[CP_MOE_PARAMETER_COUNT];
    const struct level *above;              /* or NULL */
    size_t unknown[CP_MOE_PARAMETER_COUNT]; /* that gives each value, or FIXED */
} level;

typedef struct {
    const cp_moe_timing *timing;
    const level *level;
} row;

typedef struct {
    const cp_moe_timing *timings;
    const size_t *training;
    size_t training_count;
    const cp_moe_fits *earlier;

    level levels[CP_MOE_MAX_FITS]; /* each after the one above it */
    size_t level_count;
    row *rows;
    size_t row_count;

    cp_parameter parameters[MOST_UNKNOWNS];
    double values[MOST_UNKNOWNS], prior[MOST_UNKNOWNS];
    cp_pull pulls[MOST_UNKNOWNS];
    size_t free[MOST_UNKNOWNS];
} problem;

static void widen(double *min, double *max, double value)
{
    *min = *max == 0 ? value : cp_min(*min, value);
    *max = cp_max(*max, value);
}

static void cover(cp_moe_fit *fit, const cp_moe_timing *timing)
{
    const cp_moe_layer *layer = &timing->layer;

    fit->rows++;
    widen(&fit->min_tokens, &fit->max_tokens, layer->tokens);
    widen(&fit->min_expert, &fit->max_expert, (double)layer->hidden * layer->intermediate);
    widen(&fit->memory_bandwidth.min, &fit->memory_bandwidth.max, timing->demand.memory_bandwidth);
    if (layer->dispatched)
        widen(&fit->dispatched_ep.min, &fit->dispatched_ep.max, layer->ep);
    else
        widen(&fit->min_ep, &fit->max_ep, layer->ep);
}

/* Returns the lowest level so far that covers a kernel or pattern. The levels above it are passed
 * over where an earlier fit lies nearer. */
static const level *level_for(const problem *p, cp_moe_kernel kernel)
{
    const cp_moe_kernel chain[] = {
        kernel, {CP_MOE_ANY, kernel.backend, CP_MOE_ANY}, {CP_MOE_ANY, CP_MOE_ANY, CP_MOE_ANY}};

    for (size_t i = 0; i < CP_COUNT(chain); i++) {
        for (const level *at = p->levels; at < p->levels + p->level_count; at++)
            if (cp_moe_kernel_equal(at->fit.kernel, chain[i]))
                return at;
        if (cp_moe_fit_of(p->earlier, chain[i]))
            return NULL;
    }
    return NULL;
}

/* Returns a level that frees as many parameters as its rows allow, which may be none. */
static level level_of(const problem *p, cp_moe_kernel kernel)
{
    const cp_moe_fit *own = cp_moe_fit_of(p->earlier, kernel);
    const cp_moe_fit start =
        own ? *own
            : cp_moe_nearest_fit(p->earlier,
                                 (cp_moe_kernel){CP_MOE_ANY, kernel.backend, CP_MOE_ANY});
    level made = {.fit = {.kernel = kernel, .model = start.model}, .above = level_for(p, kernel)};

    for (size_t i = 0; i < p->training_count; i++) {
        const cp_moe_timing *timing = &p->timings[p->training[i]];

        if (cp_moe_kernel_covers(kernel, timing->kernel))
            cover(&made.fit, timing);
    }
    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
        made.prior[i] = made.fit.values[i] = start.values[i];
        made.fit.fitted[i] = i < cp_parameter_budget((size_t)made.fit.rows) &&
                             cp_moe_parameters[i].since <= start.model;
        made.fit.freed += made.fit.fitted[i];
    }
    return made;
}

/* The GPU and the backends get what the kernels leave of the budget, and only if they have no fit.
 */
static void lay_out(problem *p)
{
    int spare = (int)cp_parameter_budget(p->training_count);

    for (int i = 0; i < CP_MOE_KERNEL_COUNT; i++)
        spare -= level_of(p, cp_moe_kernel_at(i)).fit.freed;
    for (int backend = CP_MOE_ANY; backend < CP_MOE_BACKEND_COUNT; backend++) {
        level made = level_of(p, (cp_moe_kernel){CP_MOE_ANY, backend, CP_MOE_ANY});

        if (made.fit.freed > 0 && made.fit.freed <= spare &&
            !cp_moe_fit_of(p->earlier, made.fit.kernel)) {
            spare -= made.fit.freed;
            p->levels[p->level_count++] = made;
        }
    }
    for (int i = 0; i < CP_MOE_KERNEL_COUNT; i++) {
        level made = level_of(p, cp_moe_kernel_at(i));

        if (made.fit.freed > 0)
            p->levels[p->level_count++] = made;
    }
    for (size_t i = 0; i < p->training_count; i++) {
        const cp_moe_timing *timing = &p->timings[p->training[i]];
        const level *home = level_for(p, timing->kernel);

        if (home)
            p->rows[p->row_count++] = (row){timing, home};
    }
}

static double width_of(const level *at)
{
    if (at->fit.kernel.dtype != CP_MOE_ANY)
        return at->above ? KERNEL_WIDTH : LONE_KERNEL_WIDTH;
    return at->fit.kernel.backend == CP_MOE_ANY ? GPU_WIDTH : BACKEND_WIDTH;
}

/* Gives each value that a level fits an unknown, and returns how many there are. */
static size_t list_unknowns(problem *p)
{
    size_t count = 0;

    for (level *at = p->levels; at < p->levels + p->level_count; at++)
        for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
            size_t above = at->above ? at->above->unknown[i] : FIXED;

            at->unknown[i] = at->fit.fitted[i] ? count : above;
            if (!at->fit.fitted[i])
                continue;
            p->parameters[count] = cp_moe_parameter_in(at->fit.model, i);
            p->values[count] = at->fit.values[i];
            p->prior[count] = at->prior[i];
            p->pulls[count] = (cp_pull){above == FIXED ? count : above, width_of(at)};
            p->free[count] = count;
            count++;
        }
    return count;
}

static void spread_values(void *context)
{
    problem *p = context;

    for (level *at = p->levels; at < p->levels + p->level_count; at++)
        for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++)
            at->fit.values[i] = at->unknown[i] == FIXED ? at->prior[i] : p->values[at->unknown[i]];
}

static double miss(const cp_moe_timing *timing, const double *values)
{
    return cp_residual(cp_moe_time(&timing->demand, values, NULL), timing->us);
}

static double residual(void *context, size_t index)
{
    const row *at = &((const problem *)context)->rows[index];

    return miss(at->timing, at->level->fit.values);
}

static size_t slopes_of(void *context, size_t index, cp_slope *slopes)
{
    const row *at = &((const problem *)context)->rows[index];
    cp_moe_fit nudged = at->level->fit;
    double before = miss(at->timing, nudged.values);
    size_t count = 0;

    for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT; i++) {
        if (at->level->unknown[i] == FIXED)
            continue;
        nudged.values[i] *= 1 + CP_NUDGE;
        slopes[count++] = (cp_slope){at->level->unknown[i],
                                     (miss(at->timing, nudged.values) - before) / CP_NUDGE};
        nudged.values[i] = at->level->fit.values[i];
    }
    return count;
}

static cp_status solve(problem *p, cp_error *err)
{
    const cp_least_squares fit = {.parameters = p->parameters,
                                  .values = p->values,
                                  .prior = p->prior,
                                  .pulls = p->pulls,
                                  .free = p->free,
                                  .free_count = list_unknowns(p),
                                  .row_count = p->row_count,
                                  .context = p,
                                  .moved = spread_values,
                                  .residual = residual,
                                  .slopes = slopes_of};

    return fit.free_count > 0 ? cp_solve(&fit, err) : CP_OK;
}

/* Gives up the values that lie near those above them, and tells whether there were any. */
static bool prune(problem *p)
{
    bool pruned = false;

    for (level *at = p->levels; at < p->levels + p->level_count; at++)
        for (size_t i = 0; i < CP_MOE_PARAMETER_COUNT && at->above; i++)
            if (at->fit.fitted[i] &&
                fabs(log(at->fit.values[i] / at->above->fit.values[i])) < LEAST_DEPARTURE) {
                at->fit.fitted[i] = false;
                at->fit.freed--;
                pruned = true;
            }
    return pruned;
}

static cp_status fit_levels(problem *p, cp_moe_fits *fits, cp_error *err)
{
    lay_out(p);
    cp_status status = solve(p, err);

    if (status == CP_OK && prune(p))
        status = solve(p, err);
    for (const level *at = p->levels; status == CP_OK && at < p->levels + p->level_count; at++) {
        const cp_moe_fit *earlier = cp_moe_fit_of(fits, at->fit.kernel);

        fits->fits[earlier ? (size_t)(earlier - fits->fits) : fits->count++] = at->fit;
    }
    return status;
}

cp_status cp_moe_fit_levels(const cp_moe_timing *timings, const size_t *rows, size_t count,
                            cp_moe_fits *fits, cp_error *err)
{
    problem *p = calloc(1, sizeof *p);
    row *homed = calloc(count + 1, sizeof *homed);
    cp_status status = CP_OK;

    /* The fits that were lent become the platform's own. */
    fits->count += fits->lent;
    fits->lent = 0;
    if (p && homed) {
        p->timings = timings;
        p->training = rows;
        p->training_count = count;
        p->earlier = fits;
        p->rows = homed;
        status = fit_levels(p, fits, err);
    } else {
        status = cp_out_of_memory(err);
    }
    free(homed);
    free(p);
    return status;
}

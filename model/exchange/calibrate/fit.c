/* A site's value is the one that it started with, times up to three factors: one that all sites
 * share, one of its class (its generation of GPU, or its kind of network), and for a few parameters
 * one of its own. A prior pulls each factor towards 1, so a site with two runs moves little else
 * than what they show, and takes the rest from its class. */
#include "model/exchange/calibrate/fit.h"

#include <math.h>
#include <stdlib.h>

#include "model/calibrate/solver.h"

#define PARAMETERS CP_EXCHANGE_PARAMETER_COUNT
#define MOST_FACTOR 1e3

enum {
    SHARED,
    OF_CLASS,
    OF_SITE,
    LEVEL_COUNT
};

#define MOST_FACTORS (PARAMETERS * LEVEL_COUNT * CP_EXCHANGE_MAX_SITES)
#define NO_FACTOR MOST_FACTORS

/* The width of each factor's prior, as in cp_pull. With 0 there is no such factor. */
static const double widths[PARAMETERS][LEVEL_COUNT] = {
    [CP_EXCHANGE_FLOOR] = {0.5, 0.3, 0.05},
    [CP_EXCHANGE_FLOOR_GROWTH] = {0.5, 0, 0},
    [CP_EXCHANGE_EXPERT_US] = {1, 0.3, 0},
    [CP_EXCHANGE_WARP_RATE] = {0.8, 0.3, 0},
    [CP_EXCHANGE_NVLINK_EFFICIENCY] = {0.15, 0.15, 0},
    [CP_EXCHANGE_NVLINK_CROWDING] = {0.5, 0, 0},
    [CP_EXCHANGE_COPY_RATE] = {0.6, 0.3, 0},
    [CP_EXCHANGE_COPY_US] = {0.8, 0.3, 0},
    [CP_EXCHANGE_PASS_RATE] = {0.6, 0.3, 0},
    [CP_EXCHANGE_CONVERSION] = {0.3, 0, 0},
    [CP_EXCHANGE_SM_CROWDING] = {0.4, 0.4, 0},
    [CP_EXCHANGE_SHARPNESS] = {0.25, 0, 0},
    [CP_EXCHANGE_OVERLAP] = {0.1, 0.05, 0},
    [CP_EXCHANGE_TRIPS] = {0.4, 0.2, 0.15},
    [CP_EXCHANGE_TRIP_GROWTH] = {0.3, 0.4, 0},
    [CP_EXCHANGE_PEER_US] = {1, 1.5, 0},
    [CP_EXCHANGE_NIC_EFFICIENCY] = {0.08, 0.12, 0.1},
    [CP_EXCHANGE_MESSAGE_US] = {0.8, 1.2, 1.2},
    [CP_EXCHANGE_FORWARDING] = {0.4, 0.3, 0.3},
    [CP_EXCHANGE_FORWARDING_GROWTH] = {0.4, 0, 0},
    [CP_EXCHANGE_NIC_SHARPNESS] = {0.25, 0.25, 0},
};

typedef struct {
    cp_exchange_site site;
    double start[PARAMETERS], values[PARAMETERS];
    size_t factors[PARAMETERS][LEVEL_COUNT];
} fitted_site;

typedef struct {
    const cp_exchange_run *const *runs;
    size_t run_count;
    unsigned char *site_of; /* for each run */
    fitted_site sites[CP_EXCHANGE_MAX_SITES];
    size_t site_count;

    /* These have an item for each factor, and factors[NO_FACTOR] stays 1. */
    double factors[MOST_FACTORS + 1], ones[MOST_FACTORS];
    cp_parameter bounds[MOST_FACTORS];
    cp_pull pulls[MOST_FACTORS];
    size_t free[MOST_FACTORS], factor_count;
} problem;

static double bounded(size_t parameter, double value)
{
    const cp_parameter *p = &cp_exchange_parameters[parameter];

    return cp_min(p->max, cp_max(p->min, value));
}

static void apply_factors(void *context)
{
    problem *p = context;

    for (fitted_site *s = p->sites; s < p->sites + p->site_count; s++)
        for (size_t i = 0; i < PARAMETERS; i++) {
            const size_t *at = s->factors[i];

            s->values[i] = bounded(i, s->start[i] * p->factors[at[SHARED]] *
                                          p->factors[at[OF_CLASS]] * p->factors[at[OF_SITE]]);
        }
}

static double residual(void *context, size_t row)
{
    const problem *p = context;
    const cp_exchange_run *run = p->runs[row];

    return cp_residual(cp_exchange_time(&run->traffic, p->sites[p->site_of[row]].values, NULL),
                       run->us);
}

/* A value's factors all have its slope, which is 0 at a bound. */
static size_t slopes(void *context, size_t row, cp_slope *out)
{
    problem *p = context;
    fitted_site *s = &p->sites[p->site_of[row]];
    double before = residual(p, row);
    size_t count = 0;

    for (size_t i = 0; i < PARAMETERS; i++) {
        double kept = s->values[i];

        if (kept == cp_exchange_parameters[i].min || kept == cp_exchange_parameters[i].max)
            continue;
        s->values[i] *= 1 + CP_NUDGE;
        double slope = (residual(p, row) - before) / CP_NUDGE;

        s->values[i] = kept;
        for (size_t level = 0; level < LEVEL_COUNT && slope != 0; level++)
            if (s->factors[i][level] != NO_FACTOR)
                out[count++] = (cp_slope){s->factors[i][level], slope};
    }
    return count;
}

static bool share_factor(const cp_exchange_site *a, const cp_exchange_site *b, size_t parameter,
                         size_t level)
{
    double distance =
        parameter < CP_EXCHANGE_TRIPS ? cp_node_distance(a, b) : cp_network_distance(a, b);

    return level == SHARED || (level == OF_CLASS && distance < CP_OTHER_KIND);
}

/* Returns the factor that an earlier site shares with s, or else a new one. */
static size_t factor_of(problem *p, const fitted_site *s, size_t parameter, size_t level)
{
    if (widths[parameter][level] == 0)
        return NO_FACTOR;
    for (const fitted_site *earlier = p->sites; earlier < s; earlier++)
        if (share_factor(&earlier->site, &s->site, parameter, level))
            return earlier->factors[parameter][level];
    size_t at = p->factor_count++;

    p->factors[at] = p->ones[at] = 1;
    p->bounds[at] = (cp_parameter){.min = 1 / MOST_FACTOR, .max = MOST_FACTOR};
    p->pulls[at] = (cp_pull){at, widths[parameter][level]};
    p->free[at] = at;
    return at;
}

static void add_site(problem *p, const cp_exchange_run *run, const cp_exchange_profiles *profiles)
{
    fitted_site *s = &p->sites[p->site_count++];
    cp_exchange_key key = {run->key.backend, run->key.phase, false};

    for (size_t i = 0; i < p->run_count; i++)
        key.networked |= p->runs[i]->key.networked && cp_same_site(&p->runs[i]->site, &run->site);
    const cp_exchange_fit start = cp_exchange_nearest_fit(profiles, &run->site, key);

    s->site = run->site;
    for (size_t i = 0; i < PARAMETERS; i++) {
        /* A value that starts at its bound would have no slope by which to leave it. */
        s->start[i] = cp_max(cp_min(start.profile.values[i], 0.999 * cp_exchange_parameters[i].max),
                             1.001 * cp_exchange_parameters[i].min);
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            s->factors[i][level] = factor_of(p, s, i, level);
    }
}

static cp_status find_sites(problem *p, const cp_exchange_profiles *profiles, cp_error *err)
{
    for (size_t i = 0; i < p->run_count; i++) {
        size_t at = 0;

        while (at < p->site_count && !cp_same_site(&p->sites[at].site, &p->runs[i]->site))
            at++;
        if (at == CP_EXCHANGE_MAX_SITES)
            return cp_fail(err, CP_ERR_INPUT, "more than %d platforms", CP_EXCHANGE_MAX_SITES);
        if (at == p->site_count)
            add_site(p, p->runs[i], profiles);
        p->site_of[i] = (unsigned char)at;
    }
    return CP_OK;
}

static void cover(cp_interval *span, double value)
{
    *span = span->max > 0 ? (cp_interval){cp_min(span->min, value), cp_max(span->max, value)}
                          : (cp_interval){value, value};
}

static void note_run(cp_exchange_profile *profile, const cp_exchange_run *run)
{
    cp_interval *spans = profile->spans;

    if (run->traffic.ranks > spans[CP_SPAN_RANKS].max)
        spans[CP_SPAN_TOKENS_WHEN_WIDEST] = (cp_interval){0};
    if (run->traffic.ranks >= spans[CP_SPAN_RANKS].max)
        cover(&spans[CP_SPAN_TOKENS_WHEN_WIDEST], run->exchange.tokens);
    cover(&spans[CP_SPAN_RANKS], run->traffic.ranks);
    cover(&spans[CP_SPAN_TOKENS], run->exchange.tokens);
    cover(&spans[CP_SPAN_COPY_BYTES], floor(run->traffic.copy_bytes));
    cover(&spans[CP_SPAN_COPY_BYTES], ceil(run->traffic.copy_bytes));
    cover(&spans[CP_SPAN_TOPK], run->exchange.topk);
    cover(&spans[CP_SPAN_SMS], cp_exchange_sms(&run->exchange));
    profile->key = run->key;
    profile->rows++;
}

static cp_status put_profiles(const problem *p, bool published, cp_exchange_profiles *profiles,
                              cp_error *err)
{
    cp_status status = CP_OK;

    for (size_t at = 0; at < 2 * p->site_count && status == CP_OK; at++) {
        cp_exchange_profile profile = {.site = p->sites[at / 2].site, .published = published};

        for (size_t i = 0; i < PARAMETERS; i++)
            profile.values[i] = p->sites[at / 2].values[i];
        for (size_t i = 0; i < p->run_count; i++)
            if (p->site_of[i] == at / 2 && p->runs[i]->key.networked == at % 2)
                note_run(&profile, p->runs[i]);
        if (profile.rows > 0)
            status = cp_exchange_profiles_put(profiles, &profile, err);
    }
    return status;
}

static cp_status solve(problem *p, cp_error *err)
{
    const cp_least_squares squares = {.parameters = p->bounds,
                                      .values = p->factors,
                                      .prior = p->ones,
                                      .pulls = p->pulls,
                                      .free = p->free,
                                      .free_count = p->factor_count,
                                      .row_count = p->run_count,
                                      .thorough = true,
                                      .context = p,
                                      .moved = apply_factors,
                                      .residual = residual,
                                      .slopes = slopes};

    p->factors[NO_FACTOR] = 1;
    return cp_solve(&squares, err);
}

cp_status cp_exchange_fit_kernel(const cp_exchange_run *const *runs, size_t count, bool published,
                                 cp_exchange_profiles *profiles, cp_error *err)
{
    problem *p = calloc(1, sizeof *p);
    unsigned char *site_of = calloc(count + 1, sizeof *site_of);
    cp_status status = p && site_of ? CP_OK : cp_out_of_memory(err);

    if (status == CP_OK) {
        p->runs = runs;
        p->run_count = count;
        p->site_of = site_of;
        status = find_sites(p, profiles, err);
    }
    if (status == CP_OK)
        status = solve(p, err);
    if (status == CP_OK)
        status = put_profiles(p, published, profiles, err);
    free(site_of);
    free(p);
    return status;
}

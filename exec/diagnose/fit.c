/* Which fault explains a curve: each is injected into the model at a range of severities, and
 * weighed by Bayes' rule.
 *
 * The log of measured over modelled time is taken to be a + noise where latency sets the time and
 * b + noise where bandwidth does. The offsets a and b are how healthy clusters differ. They have
 * normal priors, and are integrated out. The noise has Student's heavy tails, so that one odd size
 * decides nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/curve.h"
#include "model/nccl/version.h"

#define NOISE ((cp_spread){.latency = 0.15, .bandwidth = 0.06})
#define DEGREES 3.0
#define ROUNDS 6
#define HEALTHY_OFFSETS ((cp_spread){.latency = 0.2, .bandwidth = 0.06})
/* A cause that is not modelled may shift either end by any amount. */
#define OTHER_OFFSETS ((cp_spread){.latency = 1.2, .bandwidth = 1.2})
#define OTHER_PRIOR 1.0
/* Or there may be no fault, and the model may be as far out as its range allows. That is taken to
 * be likelier than any one fault. */
#define NO_FAULT_PRIOR 5.0
#define RANGE_DEVIATIONS 1.645 /* a range holds nine runs in ten */
/* The model errs alike at neighbouring sizes, so more points than this add no certainty. */
#define INDEPENDENT_POINTS 16.0
/* A fault that changes no time by this much is not what made the run slow. */
#define LEAST_EFFECT 1.03

typedef struct {
    double residual[CP_MAX_DIAGNOSED_POINTS], latency_share[CP_MAX_DIAGNOSED_POINTS];
    size_t count;
} residuals;

typedef struct {
    double a, b;        /* the offsets where latency sets the time, and where bandwidth does */
    double determinant; /* of their precision matrix */
} offset_fit;

/* Returns the square of what the offsets leave of a residual, in units of its noise. */
static double miss(const cp_diagnosed_curve *c, const residuals *r, size_t i, offset_fit fit,
                   double *noise)
{
    const double share = r->latency_share[i];

    *noise = NOISE.bandwidth + (NOISE.latency - NOISE.bandwidth) * sqrt(c->points[i].latency_share);
    return pow((r->residual[i] - share * fit.a - (1 - share) * fit.b) / *noise, 2);
}

/* Does one round of reweighted least squares, with worth as the weight of a sound point. */
static offset_fit refit(const cp_diagnosed_curve *c, const residuals *r, cp_spread prior,
                        double worth, offset_fit fit)
{
    double aa = 1 / (prior.latency * prior.latency);
    double bb = 1 / (prior.bandwidth * prior.bandwidth);
    double ab = 0;
    double ar = 0;
    double br = 0;

    for (size_t i = 0; i < r->count; i++) {
        double noise = 0;
        const double trust = (DEGREES + 1) / (DEGREES + miss(c, r, i, fit, &noise));
        const double weight = worth * trust / (noise * noise);
        const double a = r->latency_share[i];
        const double b = 1 - a;

        aa += weight * a * a;
        ab += weight * a * b;
        bb += weight * b * b;
        ar += weight * a * r->residual[i];
        br += weight * b * r->residual[i];
    }

    const double determinant = aa * bb - ab * ab;
    return (offset_fit){(bb * ar - ab * br) / determinant, (aa * br - ab * ar) / determinant,
                        determinant};
}

/* Integrates the offsets out by Laplace's approximation. The result omits a constant that all
 * faults share. */
static double log_likelihood(const cp_diagnosed_curve *c, const residuals *r, cp_spread prior)
{
    const double worth = fmin(1, INDEPENDENT_POINTS / (double)r->count);
    offset_fit fit = {0};
    double noise = 0;

    for (int round = 0; round < ROUNDS; round++)
        fit = refit(c, r, prior, worth, fit);

    double loss = pow(fit.a / prior.latency, 2) + pow(fit.b / prior.bandwidth, 2);
    for (size_t i = 0; i < r->count; i++)
        loss += worth * (DEGREES + 1) * log1p(miss(c, r, i, fit, &noise) / DEGREES);
    return -(loss + log(fit.determinant)) / 2 - log(prior.latency * prior.bandwidth);
}

/* Fills in the residuals. Returns false if the faulty cluster cannot run some size, or runs none
 * much slower. */
static bool compare(const cp_diagnosed_curve *c, const cp_faulty_cluster *faulty, residuals *r)
{
    const cp_comm *healthy = &c->comm;
    const cp_text library = cp_nccl_version_name(healthy->nccl.version);
    cp_query query = faulty->query;
    bool slower = false;
    cp_error unused;
    cp_comm comm;

    if (cp_comm_init(&faulty->platform, &faulty->profile, healthy->topology.shape,
                     healthy->nccl.version ? library.text : NULL, &comm, &unused) != CP_OK)
        return false;
    cp_comm_configure(&comm, &healthy->settings);
    for (r->count = 0; r->count < c->count; r->count++) {
        const cp_diagnosed_point *point = &c->points[r->count];
        cp_candidate candidate;
        double us = 0;

        query.bytes = point->bytes;
        if (cp_choose(&comm, &query, &candidate, &us, &unused) != CP_OK)
            return false;
        slower |= us > LEAST_EFFECT * point->expected_us;
        r->residual[r->count] = log(point->us / us);
        r->latency_share[r->count] = cp_latency_share(&comm, query.collective, candidate, us);
    }
    return slower;
}

static void keep_best(const residuals *r, const cp_faulty_cluster *faulty, cp_fault_fit *fit)
{
    double squares = 0;

    for (size_t i = 0; i < r->count; i++) {
        squares += r->residual[i] * r->residual[i];
        fit->unexplained = exp(r->residual[i]);
    }
    fit->misfit = sqrt(squares / (double)r->count);
    fit->forces_ring =
        faulty->query.pick == CP_PICK_FORCED && faulty->query.algorithm->nccl == CP_NCCL_RING;
    memcpy(fit->severity, faulty->severity, sizeof fit->severity);
}

static cp_fault_fit fit_fault(const cp_diagnosed_curve *c, const cp_fault *fault,
                              cp_faulty_cluster *faulty)
{
    cp_fault_fit fit = {.log_weight = -INFINITY, .misfit = INFINITY, .unexplained = INFINITY};
    double best = -INFINITY;
    double sum = 0; /* of likelihoods, relative to the best */
    int tried = 0;

    for (int severity = 0; fault->applies(&c->comm) && severity < fault->severities; severity++) {
        residuals r;

        faulty->platform = *c->comm.platform;
        faulty->query = c->query;
        memcpy(faulty->profile.values, c->comm.profile->values, sizeof faulty->profile.values);
        if (!fault->inject(severity, faulty) || !compare(c, faulty, &r))
            continue;

        const double score = log_likelihood(c, &r, HEALTHY_OFFSETS);
        if (score > best) {
            sum *= exp(best - score);
            best = score;
            keep_best(&r, faulty, &fit);
        }
        sum += exp(score - best);
        tried++;
    }
    if (tried > 0)
        fit.log_weight = best + log(fault->prior * sum / tried);
    return fit;
}

/* Returns the standard deviations of the model's error at the two ends of the curve. */
static cp_spread model_error(const cp_diagnosed_curve *c)
{
    return (cp_spread){
        .latency = fmax(log(c->points->range) / RANGE_DEVIATIONS, HEALTHY_OFFSETS.latency),
        .bandwidth =
            fmax(log(c->points[c->count - 1].range) / RANGE_DEVIATIONS, HEALTHY_OFFSETS.bandwidth)};
}

cp_status cp_fit_faults(const cp_diagnosed_curve *c, cp_fault_fit fits[CP_FAULT_COUNT],
                        double *other, cp_error *err)
{
    cp_faulty_cluster *faulty = malloc(sizeof *faulty);
    residuals healthy = {.count = c->count};

    if (!faulty)
        return cp_out_of_memory(err);
    faulty->profile = *c->comm.profile;
    for (cp_fault_id id = CP_FAULT_SOCKETS; id < CP_FAULT_COUNT; id++)
        fits[id] = fit_fault(c, cp_fault_at(id), faulty);
    free(faulty);

    for (size_t i = 0; i < c->count; i++) {
        healthy.residual[i] = log(c->points[i].us / c->points[i].expected_us);
        healthy.latency_share[i] = c->points[i].latency_share;
    }

    const double unknown = log(OTHER_PRIOR) + log_likelihood(c, &healthy, OTHER_OFFSETS);
    const double none = log(NO_FAULT_PRIOR) + log_likelihood(c, &healthy, model_error(c));
    *other = fmax(unknown, none) + log1p(exp(-fabs(unknown - none)));
    return CP_OK;
}

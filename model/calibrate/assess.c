#include "model/calibrate/assess.h"

#include <math.h>
#include <stdlib.h>

#include "model/calibrate/fit.h"
#include "model/range.h"
#include "model/score/score.h"
#include "model/tactic.h"

/* Another run on the same kind of hardware differs from those fitted by about this much, which
 * cross-validation within one source cannot see. */
#define BETWEEN_RUNS ((cp_spread){.latency = 0.08, .bandwidth = 0.03})
/* A spread from few rows is itself unsure, so that of another cluster of the same kind counts as
 * this many rows. */
#define PRIOR_ROWS 3.0
#define CLOSE_RATIO 1.25 /* candidates further apart say nothing about ties */
#define LEAST_SKEW_ROWS 200
#define LEAST_PAIRS 20
#define LEAST_TIE_MARGIN 0.01

cp_estimate cp_estimate_of(const cp_profile *profile, const cp_observation *observation)
{
    cp_estimate estimate = {.observation = observation};
    cp_comm comm = observation->comm;

    cp_comm_use(&comm, observation->query.algorithm, profile);
    estimate.us = cp_fit_predict(profile, observation, &estimate.candidate);
    estimate.latency_share =
        cp_latency_share(&comm, observation->query.collective, estimate.candidate, estimate.us);
    return estimate;
}

cp_accuracy cp_accuracy_of(const cp_estimate *estimates, size_t count, double *scratch)
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = cp_relative_error(estimates[i].us, estimates[i].observation->us);
    return cp_score_of(scratch, count).error;
}

/* Returns the share by which the larger exceeds the smaller. */
static double apart(double a, double b)
{
    return cp_max(a / b, b / a) - 1;
}

static double spread_of(const cp_estimate *estimates, size_t count, bool latency, double *scratch)
{
    double unknown = latency ? CP_OTHER_HOST_SPREAD.latency : CP_OTHER_HOST_SPREAD.bandwidth;
    double noise = latency ? BETWEEN_RUNS.latency : BETWEEN_RUNS.bandwidth;
    size_t rows = 0;

    for (const cp_estimate *estimate = estimates; estimate < estimates + count; estimate++)
        if ((estimate->latency_share > 0.25) == latency)
            scratch[rows++] = apart(estimate->us, estimate->observation->us);
    double seen = rows ? hypot(cp_quantile(scratch, rows, 0.9), noise) : 0;

    return cp_max(seen, ((double)rows * seen + PRIOR_ROWS * unknown) / ((double)rows + PRIOR_ROWS));
}

/* A slow host or a stall has no counterpart on the faster side. */
static double skew_of(const cp_estimate *estimates, size_t count, double *scratch)
{
    if (count < LEAST_SKEW_ROWS)
        return 0;
    for (size_t i = 0; i < count; i++)
        scratch[i] = estimates[i].us / estimates[i].observation->us;
    double faster = hypot(cp_quantile(scratch, count, 0.95) - 1, BETWEEN_RUNS.latency);
    double slower = hypot(1 / cp_quantile(scratch, count, 0.05) - 1, BETWEEN_RUNS.latency);

    return cp_max(0, 1 - faster / slower);
}

/* Orders estimates so that those of one question are neighbours. */
static int by_question(const cp_estimate *a, const cp_estimate *b)
{
    const cp_observation *x = a->observation;
    const cp_observation *y = b->observation;
    const int keys[] = {
        CP_ORDER(x->comm.topology.shape.nodes, y->comm.topology.shape.nodes),
        CP_ORDER(x->comm.topology.shape.ranks, y->comm.topology.shape.ranks),
        CP_ORDER(x->comm.topology.shape.groups, y->comm.topology.shape.groups),
        CP_ORDER(x->comm.settings_digest, y->comm.settings_digest),
        CP_ORDER(x->query.collective, y->query.collective),
        CP_ORDER(x->query.bytes, y->query.bytes),
    };

    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static int by_question_then_time(const void *left, const void *right)
{
    const cp_estimate *a = left;
    const cp_estimate *b = right;
    int order = by_question(a, b);

    if (!order)
        order = CP_ORDER(a->us, b->us);
    return order ? order : CP_ORDER(a->observation, b->observation);
}

/* Returns the median error in the ratio of a question's predicted winner to each close rival of
 * another algorithm or protocol. Half of the errors are smaller than the median, and half of the
 * rest favour the winner, so a lead of this size is real three times in four. It is 0 if there are
 * too few such pairs. */
static double tie_margin_of(cp_estimate *estimates, size_t count, double *scratch)
{
    const cp_estimate *winner = estimates;
    size_t pairs = 0;

    qsort(estimates, count, sizeof *estimates, by_question_then_time);
    for (const cp_estimate *estimate = estimates; estimate < estimates + count; estimate++) {
        if (by_question(estimate, winner) != 0)
            winner = estimate;
        bool rival = estimate->candidate.algorithm != winner->candidate.algorithm ||
                     estimate->candidate.protocol != winner->candidate.protocol;

        if (rival && estimate->us < winner->us * CLOSE_RATIO)
            scratch[pairs++] = apart(estimate->us / winner->us,
                                     estimate->observation->us / winner->observation->us);
    }
    return pairs < LEAST_PAIRS ? 0 : cp_max(LEAST_TIE_MARGIN, cp_quantile(scratch, pairs, 0.5));
}

void cp_set_uncertainty(cp_estimate *held_out, size_t count, double *scratch, cp_profile *profile)
{
    profile->latency_spread = spread_of(held_out, count, true, scratch);
    profile->bandwidth_spread = spread_of(held_out, count, false, scratch);
    profile->skew = skew_of(held_out, count, scratch);
    profile->tie_margin = tie_margin_of(held_out, count, scratch);
    /* With no rivals measured, take two independent errors of the median size. */
    if (profile->tie_margin == 0)
        profile->tie_margin = cp_max(CP_DEFAULT_TIE_MARGIN,
                                     M_SQRT2 * cp_accuracy_of(held_out, count, scratch).median);
}

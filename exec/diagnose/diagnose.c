#include "exec/diagnose/diagnose.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/curve.h"
#include "exec/verify/unfitted.h"

/* A size is small if latency is more than this share of its time. */
#define SMALL_LATENCY_SHARE 0.6
#define LARGEST_SIZES 3

/* How many times slower than expected a run may be. Bandwidth within a full node hardly varies,
 * while elsewhere it may by as much as the prediction's range. Healthy runs vary by 40% at small
 * sizes, and on one node by far more, since a process that drives several GPUs launches in turn. */
#define LARGE_LIMIT 1.2
#define LARGE_NETWORK_LIMIT 1.25
#define LARGE_WIDEST_LIMIT 1.45
#define SMALL_NETWORK_LIMIT 1.8
#define SMALL_LIMIT 4.0
#define MIDDLE_LIMIT 2.0
/* No datasheet gives a host's PCIe tree, and published runs of one kind of card differ this much.
 */
#define UNKNOWN_TREE_LIMIT 3.0
#define UNFITTED_WIDEST_LIMIT 3.0
#define NVLS_HINT 1.08
#define TOO_FAST 0.55 /* at large sizes */

#define LEAST_LIKELIHOOD 0.02 /* to be listed, after the first two */
#define SURE_LIKELIHOOD 0.8
#define SURE_MISFIT 0.15
#define SURE_POINTS 4
/* Past this slowdown, sockets need only be the likeliest cause, even from one size. The worst
 * report of another fault is 18 times, with GPUDirect off (NVIDIA/nccl issue 1676). */
#define COLLAPSE 20.0
#define POOR_MISFIT 0.3
/* A logged fault comes first unless the run is this much slower than the fault could make it. */
#define UNEXPLAINED 1.5

const char *cp_health_name(cp_health health)
{
    static const char *const names[] = {
        [CP_HEALTHY] = "healthy", [CP_SLOW] = "slow", [CP_WRONG] = "wrong"};

    return names[health];
}

/* Takes the fastest sound point of each size, and skips some sizes if there are too many. */
static void choose_points(const cp_curve *curve, cp_diagnosed_curve *c)
{
    const size_t stride = (curve->count - 1) / CP_MAX_DIAGNOSED_POINTS + 1;
    size_t sizes = 0;

    for (size_t i = 0; i < curve->count; i++)
        sizes += i == 0 || curve->points[i].row->bytes != curve->points[i - 1].row->bytes;
    for (size_t i = 0, taken = 0; i < curve->count && c->count < CP_MAX_DIAGNOSED_POINTS; i++) {
        const cp_measurement *row = curve->points[i].row;

        if (curve->points[i].flag != CP_POINT_SOUND ||
            (i > 0 && row->bytes == curve->points[i - 1].row->bytes) ||
            (sizes > CP_MAX_DIAGNOSED_POINTS && c->count > 0 && i < taken + stride))
            continue;
        c->points[c->count++] = (cp_diagnosed_point){.bytes = row->bytes, .us = row->time_us};
        taken = i;
    }
}

/* What NCCL chose for itself may be the fault, so only what was forced shapes the expectation. CSV
 * whose rows name different choices is taken to have forced none. */
static cp_measurement question_of(const cp_row_context *context, const cp_curve *curve,
                                  const cp_log_run *run, cp_run_settings_text *settings)
{
    /* A log's settings are expected too, except those that are among the faults. */
    static const char *const faults[] = {"NCCL_MAX_NCHANNELS=*", "NCCL_MAX_CTAS=*",
                                         "NCCL_NVLS_ENABLE=0", "NCCL_ALGO=*", "NCCL_PROTO=*"};
    cp_measurement question = cp_without_unfitted_profile(context, curve->points->row);

    for (size_t i = 1; i < curve->count; i++) {
        if (!cp_name_equal(question.algorithm, curve->points[i].row->algorithm))
            question.algorithm = "";
        if (!cp_name_equal(question.protocol, curve->points[i].row->protocol))
            question.protocol = "";
    }
    if (run) {
        question.algorithm = run->algorithm;
        question.protocol = run->protocol;
        question.channels = run->channels;
        (void)snprintf(settings->text, sizeof settings->text, "%s", question.settings);
        for (size_t i = 0; i < CP_COUNT(faults); i++)
            cp_run_settings_drop(settings, faults[i]);
        question.settings = settings->text;
    }
    return question;
}

static cp_status predict_curve(const cp_row_context *context, const cp_curve *curve,
                               const cp_log_run *run, cp_diagnosed_curve *c, cp_error *err)
{
    static const cp_log_facts no_facts;
    cp_run_settings_text settings;
    const cp_measurement question = question_of(context, curve, run, &settings);
    cp_observation observation;
    const cp_status status = cp_observe(context, &question, &observation, err);

    if (status != CP_OK)
        return status;
    c->comm = observation.comm;
    c->comm.settings.lacks_transport = false; /* that is a fault to find, and excuses nothing */
    c->query = observation.query;
    c->facts = run ? &run->facts : &no_facts;
    c->settings = curve->points->row->settings;
    choose_points(curve, c);
    for (size_t i = 0; i < c->count; i++) {
        cp_diagnosed_point *point = &c->points[i];
        cp_prediction expected;

        c->query.bytes = point->bytes;
        if (cp_predict(&c->comm, &c->query, &expected, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", question.file, question.line);
        point->expected_us = expected.cost.us;
        point->latency_share =
            cp_latency_share(&c->comm, c->query.collective, expected.candidate, expected.cost.us);
        point->range = expected.high_us / expected.cost.us;
        point->basis = expected.basis;
    }
    return CP_OK;
}

/* Returns the median of measured over expected time, at the largest few sizes whose latency share
 * is from least up to most. */
static double median_ratio(const cp_diagnosed_curve *c, double least, double most, size_t few)
{
    double ratios[CP_MAX_DIAGNOSED_POINTS];
    size_t count = 0;

    for (size_t i = c->count; i-- > 0 && count < few;)
        if (c->points[i].latency_share >= least && c->points[i].latency_share < most)
            ratios[count++] = c->points[i].us / c->points[i].expected_us;
    return cp_quantile(ratios, count, 0.5);
}

static void measure(const cp_diagnosed_curve *c, cp_diagnosis *d)
{
    const cp_diagnosed_point *last = &c->points[c->count - 1];
    const int ranks = c->comm.topology.shape.ranks;

    memcpy(d->points, c->points, c->count * sizeof *c->points);
    d->point_count = c->count;
    d->small_ratio = median_ratio(c, SMALL_LATENCY_SHARE, INFINITY, c->count);
    d->middle_ratio = median_ratio(c, CP_LARGE_LATENCY_SHARE, SMALL_LATENCY_SHARE, c->count);
    d->large_ratio = fmax(median_ratio(c, 0, CP_LARGE_LATENCY_SHARE, c->count),
                          median_ratio(c, 0, CP_LARGE_LATENCY_SHARE, LARGEST_SIZES));
    d->busbw = cp_bus_bandwidth(c->query.collective, ranks, last->bytes, last->us);
    d->expected_busbw =
        cp_bus_bandwidth(c->query.collective, ranks, last->bytes, last->expected_us);
}

/* Sizes that are judged together. */
typedef struct {
    const char *name;
    double ratio, limit;
    const cp_diagnosed_point *point; /* the largest of them */
} band;

static const cp_diagnosed_point *largest_above(const cp_diagnosed_curve *c, double latency_share)
{
    size_t i = c->count - 1;

    while (i > 0 && c->points[i].latency_share < latency_share)
        i--;
    return &c->points[i];
}

/* Whether the run depends on a PCIe tree that no fit has seen. */
static bool has_unknown_tree(const cp_diagnosed_curve *c)
{
    const cp_profile *profile = c->comm.profile;

    return c->comm.platform->hardware.scale_up.kind == CP_SCALE_UP_PCIE &&
           (profile->published || profile->borrowed || profile->rows == 0);
}

static bool shows_a_fault(const cp_diagnosed_curve *c)
{
    for (cp_fault_id id = CP_FAULT_SOCKETS; id < CP_FAULT_COUNT; id++)
        if (cp_fault_evidence_of(c, id).shown)
            return true;
    return false;
}

static double large_limit(const cp_diagnosed_curve *c)
{
    const cp_topology *topology = &c->comm.topology;
    const bool unmeasured =
        topology->tiers.unmeasured || c->comm.profile->borrowed || c->comm.profile->rows == 0;
    const bool full = topology->ranks_per_node == c->comm.platform->hardware.accelerator.count;

    if (topology->domains == 1 && has_unknown_tree(c) && !shows_a_fault(c))
        return UNKNOWN_TREE_LIMIT;
    /* A few accelerators use only some of a node's links, and which depends on the host. */
    if (topology->domains == 1 && !full && c->comm.profile->published)
        return LARGE_WIDEST_LIMIT;
    return topology->domains > 1 || unmeasured || !full
               ? fmin(fmax(c->points[c->count - 1].range, LARGE_NETWORK_LIMIT), LARGE_WIDEST_LIMIT)
               : LARGE_LIMIT;
}

/* Where the limit is tighter than a prediction's range, it is the better measure of what healthy
 * runs do. The range also allows for ways of running that only bear on latency. */
static void tighten_ranges(cp_diagnosed_curve *c)
{
    const bool tight = large_limit(c) == LARGE_LIMIT;

    for (cp_diagnosed_point *p = c->points; tight && p < c->points + c->count; p++)
        if (p->latency_share < CP_LARGE_LATENCY_SHARE && p->basis != CP_BASIS_DATASHEET)
            p->range = fmin(p->range, LARGE_LIMIT);
}

/* Whether the time is mostly bytes over the rate of the NICs, which even a datasheet gives. That of
 * sends between pairs of ranks also depends on NCCL's channels and on the fabric. */
static bool is_bound_by_nics(const cp_diagnosed_curve *c, const cp_diagnosed_point *point)
{
    return c->comm.topology.domains > 1 && point->bytes >= CP_GIB &&
           point->latency_share < CP_LARGE_LATENCY_SHARE && c->query.collective != CP_ALLTOALL &&
           c->query.collective != CP_SENDRECV;
}

/* Returns the first band that is over its limit, or else the first that the run has. */
static band decisive_band(const cp_diagnosed_curve *c, double tolerance, const cp_diagnosis *d)
{
    const bool network = c->comm.topology.domains > 1;
    const double large = tolerance > 0 ? 1 + tolerance : large_limit(c);
    band bands[] = {
        {"Large", d->large_ratio, large, largest_above(c, 0)},
        {"Small", d->small_ratio, fmax(large, network ? SMALL_NETWORK_LIMIT : SMALL_LIMIT),
         largest_above(c, SMALL_LATENCY_SHARE)},
        {"Middle", d->middle_ratio, fmax(large, network ? SMALL_NETWORK_LIMIT : MIDDLE_LIMIT),
         largest_above(c, CP_LARGE_LATENCY_SHARE)}};
    size_t first = 0;

    for (band *b = bands; b < bands + CP_COUNT(bands); b++) {
        /* A datasheet alone cannot call a run slow that its own range holds. */
        if (b->point->basis == CP_BASIS_DATASHEET && tolerance == 0 && !shows_a_fault(c) &&
            !is_bound_by_nics(c, b->point))
            b->limit = fmax(b->limit, fmin(b->point->range, UNFITTED_WIDEST_LIMIT));
        if (b->ratio > b->limit)
            return *b;
    }
    while (first + 1 < CP_COUNT(bands) && isnan(bands[first].ratio))
        first++;
    return bands[first];
}

/* Returns a sentence on how far the expectation can be trusted, or "" if it needs none. */
static const char *caveat(const cp_diagnosed_curve *c, band decisive)
{
    const bool slow = decisive.ratio > decisive.limit;

    if (decisive.point->basis == CP_BASIS_DATASHEET)
        return " The expectation is from an unfitted datasheet, so calibrate on a sound run before "
               "trusting it.";
    if (has_unknown_tree(c))
        return " The expectation was not fitted to this host, and takes its PCIe tree from the "
               "datasheet, so calibrate on a sound run before trusting it.";
    if (slow && decisive.point->basis == CP_BASIS_EXTRAPOLATED)
        return decisive.ratio > decisive.point->range
                   ? " The expectation is extrapolated: no run like this one was fitted."
                   : " No run like this one was fitted, and the expectation's range holds it, so "
                     "the model may be at fault.";
    return "";
}

static band set_health(const cp_diagnosed_curve *c, const cp_diagnose_request *request,
                       cp_diagnosis *d)
{
    const band decisive = decisive_band(c, request->tolerance, d);
    const char *advice = request->too_fast_advice;

    d->health = decisive.ratio > decisive.limit ? CP_SLOW : CP_HEALTHY;
    d->basis = decisive.point->basis;
    d->unfitted = d->basis == CP_BASIS_DATASHEET || has_unknown_tree(c);
    d->may_span_racks = c->comm.topology.nodes_per_domain > 1;
    (void)snprintf(
        d->reason, sizeof d->reason,
        "%s sizes take %s times as long as expected; the limit is %s. At %s, busbw is %s against "
        "an expected %s.%s",
        decisive.name, cp_format_number(decisive.ratio, 3).text,
        cp_format_number(decisive.limit, 3).text,
        cp_format_size(c->points[c->count - 1].bytes).text, cp_format_rate(d->busbw).text,
        cp_format_rate(d->expected_busbw).text, caveat(c, decisive));
    if (d->large_ratio < TOO_FAST) {
        d->health = CP_WRONG;
        (void)snprintf(d->reason, sizeof d->reason,
                       "Busbw is %s where %s is expected: too fast for this hardware "
                       "and shape.%s%s%s",
                       cp_format_rate(d->busbw).text, cp_format_rate(d->expected_busbw).text,
                       advice ? " " : "", advice ? advice : "", caveat(c, decisive));
    } else if (d->health == CP_HEALTHY && isnan(d->large_ratio) &&
               cp_fault_evidence_of(c, CP_FAULT_SOCKETS).shown) {
        d->health = CP_SLOW;
        (void)snprintf(d->reason, sizeof d->reason,
                       "The sizes are too small to show it, but the run used TCP.");
    } else if (d->health == CP_HEALTHY && d->large_ratio > LARGE_LIMIT) {
        d->unproven =
            d->unfitted && request->tolerance == 0 && d->large_ratio > LARGE_NETWORK_LIMIT;
        cp_add_finding(d, "Though within the limit, busbw is %.0f%% below the expected.",
                       100 * (1 - 1 / d->large_ratio));
    }
    return decisive;
}

static void write_evidence(const cp_fault_fit *fit, const cp_log_excerpt *shown, cp_cause *cause)
{
    if (shown)
        (void)snprintf(cause->evidence, sizeof cause->evidence, "Line %zu says '%s'. ", shown->line,
                       shown->text);

    const size_t used = strlen(cause->evidence);
    char *rest = cause->evidence + used;

    if (!isfinite(fit->misfit))
        (void)snprintf(rest, sizeof cause->evidence - used,
                       "In the model, that would not slow this run.");
    else
        (void)snprintf(rest, sizeof cause->evidence - used,
                       "With %s, the model is typically %.0f%% from the measured times%s.",
                       fit->severity, 100 * expm1(fit->misfit),
                       fit->misfit > POOR_MISFIT ? ", so that alone does not explain them" : "");
}

typedef struct {
    cp_cause cause;
    bool leads; /* it is logged, and can account for the run */
} ranked_cause;

static int by_rank(const void *left, const void *right)
{
    const ranked_cause *a = left;
    const ranked_cause *b = right;

    if (a->leads != b->leads)
        return b->leads - a->leads;
    if (a->cause.likelihood != b->cause.likelihood)
        return a->cause.likelihood < b->cause.likelihood ? 1 : -1;
    return (int)a->cause.fault - (int)b->cause.fault;
}

static size_t rank_causes(const cp_diagnosed_curve *c, const cp_fault_fit *fits, double other,
                          ranked_cause *ranked)
{
    double total = 0;
    double most = other;
    size_t count = 0;

    for (cp_fault_id id = CP_FAULT_SOCKETS; id < CP_FAULT_COUNT; id++) {
        const cp_fault_evidence evidence = cp_fault_evidence_of(c, id);

        if (evidence.ruled_out || (!evidence.shown && !isfinite(fits[id].log_weight)))
            continue;
        ranked[count] =
            (ranked_cause){.cause = {.fault = id, .logged = evidence.shown != NULL},
                           .leads = evidence.shown &&
                                    (id == CP_FAULT_SOCKETS || fits[id].unexplained < UNEXPLAINED)};
        write_evidence(&fits[id], evidence.shown, &ranked[count++].cause);
        most = fmax(most, fits[id].log_weight);
    }
    for (size_t i = 0; i < count; i++)
        total += ranked[i].cause.likelihood = exp(fits[ranked[i].cause.fault].log_weight - most);
    for (size_t i = 0; i < count; i++)
        ranked[i].cause.likelihood /= total + exp(other - most);
    qsort(ranked, count, sizeof *ranked, by_rank);
    return count;
}

static bool stands_out(const cp_diagnosed_curve *c, const cp_fault_fit *fits,
                       const ranked_cause *ranked, size_t count)
{
    double likelihood = ranked->cause.likelihood;

    /* A forced ring looks like NVLS being off, and that cause names both. */
    for (size_t i = 1; i < count && ranked->cause.fault == CP_FAULT_NO_NVLS; i++)
        if (ranked[i].cause.fault == CP_FAULT_POOR_ALGORITHM &&
            fits[CP_FAULT_POOR_ALGORITHM].forces_ring)
            likelihood += ranked[i].cause.likelihood;

    const bool sure = likelihood >= SURE_LIKELIHOOD && c->count >= SURE_POINTS;
    const bool collapsed = ranked->cause.fault == CP_FAULT_SOCKETS && likelihood > 0.5 &&
                           median_ratio(c, 0, CP_LARGE_LATENCY_SHARE, c->count) > COLLAPSE;

    return (sure || collapsed) && fits[ranked->cause.fault].misfit <= SURE_MISFIT;
}

/* A curve that the prediction's own range holds may show no fault at all, but only the model's
 * error, and one that may span racks only its placement. Then nothing but the log can name a cause.
 */
static cp_status find_causes(const cp_diagnosed_curve *c, bool curve_tells, cp_diagnosis *d,
                             cp_error *err)
{
    cp_fault_fit fits[CP_FAULT_COUNT];
    ranked_cause ranked[CP_FAULT_COUNT];
    double other = 0;
    const cp_status status = cp_fit_faults(c, fits, &other, err);

    if (status != CP_OK)
        return status;

    const size_t count = rank_causes(c, fits, other, ranked);
    for (size_t i = 0; i < count; i++)
        if (i < 2 || ranked[i].cause.logged || ranked[i].cause.likelihood >= LEAST_LIKELIHOOD)
            d->causes[d->cause_count++] = ranked[i].cause;
    d->determined =
        count > 0 && (ranked->leads || (curve_tells && stands_out(c, fits, ranked, count)));
    return CP_OK;
}

/* On some hardware NVLS gains less than the limit allows. */
static cp_status check_nvls(const cp_diagnosed_curve *c, cp_diagnosis *d, cp_error *err)
{
    cp_fault_fit fits[CP_FAULT_COUNT];
    double other = 0;

    if (!(d->large_ratio > NVLS_HINT) || c->comm.topology.domains > 1)
        return CP_OK;

    const cp_status status = cp_fit_faults(c, fits, &other, err);
    if (status == CP_OK && fabs(log(fits[CP_FAULT_NO_NVLS].unexplained)) < log(d->large_ratio) / 2)
        cp_add_finding(d, "Though within the limit, busbw is nearer the plateau without NVLS. %s",
                       cp_fault_at(CP_FAULT_NO_NVLS)->test);
    return status;
}

static cp_status diagnose_curve(const cp_diagnose_request *request, const cp_curve *curve,
                                const cp_log_run *run, cp_diagnosis *d, cp_error *err)
{
    cp_diagnosed_curve c = {0};
    cp_status status = predict_curve(&request->context, curve, run, &c, err);

    if (status != CP_OK || c.count == 0)
        return status;
    tighten_ranges(&c);
    measure(&c, d);

    const band decisive = set_health(&c, request, d);
    if (d->health == CP_SLOW)
        status =
            find_causes(&c, decisive.ratio > decisive.point->range && !d->may_span_racks, d, err);
    else if (d->health == CP_HEALTHY)
        status = check_nvls(&c, d, err);
    if (d->health == CP_SLOW && d->may_span_racks && !d->determined)
        cp_add_finding(d,
                       "The expectation takes each rack to hold %d of the nodes. If they were "
                       "spread over more racks, set scale_up.nodes to the number in each.",
                       c.comm.topology.nodes_per_domain);
    cp_add_setting_findings(&c, d);
    cp_add_findings(&c, d);
    return status;
}

cp_status cp_diagnose(const cp_diagnose_request *request, const cp_curve *curve,
                      const cp_log_run *run, cp_diagnosis *diagnosis, cp_error *err)
{
    *diagnosis = (cp_diagnosis){.small_ratio = NAN,
                                .middle_ratio = NAN,
                                .large_ratio = NAN,
                                .busbw = NAN,
                                .expected_busbw = NAN};

    const cp_status status = curve ? diagnose_curve(request, curve, run, diagnosis, err) : CP_OK;
    if (!run)
        return status;

    const cp_log_excerpt *failure = &run->facts.excerpts[CP_LOGGED_FAILURE];
    if (run->state != CP_RUN_TIMED)
        (void)snprintf(diagnosis->reason, sizeof diagnosis->reason, "Not a sound run: %s.",
                       run->problem);
    else if (failure->line)
        (void)snprintf(diagnosis->reason, sizeof diagnosis->reason,
                       "The benchmark failed part of the way; line %zu: %s.", failure->line,
                       failure->text);
    if (run->state != CP_RUN_TIMED || failure->line)
        diagnosis->health = CP_WRONG;
    return status;
}

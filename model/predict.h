/* Questions and their answers: which candidate runs, how long it takes, and how sure that is.
 *
 * Nothing here allocates, locks or keeps state, and the arithmetic gives the same bits on every
 * CPU. */
#ifndef COLLPLAN_MODEL_PREDICT_H
#define COLLPLAN_MODEL_PREDICT_H

#include "hwdb/measurements.h"
#include "model/algorithm.h"

#define CP_MAX_RIVALS 64

typedef struct {
    const cp_algorithm *algorithm;
    cp_protocol protocol;
    int channels; /* an upper limit, as it is to NCCL */
} cp_candidate;

typedef enum {
    CP_PICK_BEST,    /* the fastest by our model */
    CP_PICK_NCCL,    /* stock NCCL's pick */
    CP_PICK_DEFAULT, /* the vendor's tuner's pick or NCCL's; the fastest if the rules are unknown */
    CP_PICK_FORCED   /* the query's algorithm */
} cp_pick;

typedef struct cp_query cp_query;

/* A veto on candidates, which is how policy narrows the choice of CP_PICK_BEST. */
typedef struct {
    /* Returns why the pair is ruled out, or NULL if it is not. */
    const char *(*veto)(const void *context, const cp_comm *comm, const cp_query *query,
                        const cp_algorithm *algorithm, cp_protocol protocol);
    const void *context;

    /* If set, this fails in the filter's own words when its vetoes leave nothing to choose. */
    cp_status (*check)(const void *context, const cp_comm *comm, const cp_query *query,
                       cp_error *err);
    /* If set, this returns the largest size up to which the vetoes are those at bytes. */
    uint64_t (*steady_until)(const void *context, uint64_t bytes);

    /* If set, this is the tuner that CP_PICK_NCCL runs under. It returns a candidate that can run,
     * or one without an algorithm to leave the choice to NCCL. Then veto may be NULL. */
    cp_candidate (*steer)(const void *context, const cp_comm *comm, const cp_query *query);
} cp_filter;

struct cp_query {
    cp_collective collective;
    uint64_t bytes;
    cp_pick pick;
    const cp_algorithm *algorithm; /* for CP_PICK_FORCED: it, or its namesake on this runtime */
    bool protocol_forced;          /* if not, ours to choose with CP_PICK_BEST, else NCCL's */
    cp_protocol protocol;
    int channels; /* or CP_CHANNELS_LIBRARY; CP_CHANNELS_UNSET is that too, except with BEST */
    const cp_filter *filter; /* or NULL */
};

/* Makes a query for the best candidate, with nothing forced. */
cp_query cp_query_best(cp_collective collective, uint64_t bytes);

/* Sets the pick, algorithm and protocol from their names. An algorithm that is NULL or "" means
 * unnamed; such a protocol, or "default", is not forced. */
cp_status cp_query_choose(const char *algorithm, const char *protocol, cp_pick unnamed,
                          cp_query *query, cp_error *err);

typedef enum {
    CP_BASIS_CALIBRATED,   /* fitted on this platform, collective, candidate and scale */
    CP_BASIS_EXTRAPOLATED, /* fitted on this platform, but outside that */
    CP_BASIS_DATASHEET     /* not fitted on this hardware */
} cp_basis;

const char *cp_basis_name(cp_basis basis);

/* Nine runs in ten lie within a factor of 1 + spread of a prediction. Latencies vary more than
 * bandwidths, so there is a spread for each, and a prediction blends them by its latency share. */
typedef struct {
    double latency, bandwidth;
} cp_spread;

/* This is about the spread of hardware that was never measured, on a network of a known kind. */
#define CP_DATASHEET_SPREAD ((cp_spread){.latency = 0.45, .bandwidth = 0.48})
#define CP_DEFAULT_TIE_MARGIN 0.05

/* Returns the share of a candidate's time, us, that it would take with nothing to send. */
double cp_latency_share(const cp_comm *comm, cp_collective collective, cp_candidate candidate,
                        double us);

/* The kinds of ignorance that widen a range. */
typedef enum {
    CP_DOUBT_FIT,       /* the fitted runs scatter */
    CP_DOUBT_CLUSTER,   /* they were made on another cluster of this kind */
    CP_DOUBT_SCALE,     /* or at other sizes or shapes */
    CP_DOUBT_CANDIDATE, /* or with other candidates */
    CP_DOUBT_SETTINGS,
    CP_DOUBT_TRANSPORT, /* a setting turns one off */
    CP_DOUBT_LIBRARY,
    CP_DOUBT_FIGURE, /* a figure of the measured hardware was changed */
    CP_DOUBT_TIERS,
    CP_DOUBT_NODE, /* nothing was measured on this kind of node */
    CP_DOUBT_NETWORK
} cp_doubt;

typedef struct {
    cp_candidate candidate;
    cp_cost cost;
    double low_us, high_us; /* meant to hold nine real runs in ten */
    cp_basis basis;
    cp_doubt doubt; /* the one that widens the range most */
} cp_prediction;

/* Fails, saying why, if nothing that the query allows can run. */
cp_status cp_predict(const cp_comm *comm, const cp_query *query, cp_prediction *prediction,
                     cp_error *err);

/* Gives only the candidate and the time that cp_predict() would. us may be NULL. */
cp_status cp_choose(const cp_comm *comm, const cp_query *query, cp_candidate *candidate, double *us,
                    cp_error *err);

/* Whether CP_PICK_BEST also tries the powers of two below the library's channel count; a tuner can
 * lower that count but not raise it. Fewer channels gain only by sending fewer network messages. */
bool cp_tries_fewer_channels(const cp_comm *comm, const cp_algorithm *algorithm);

/* Adds up the cost of a candidate that can run. */
void cp_price(const cp_comm *comm, cp_collective collective, uint64_t bytes, cp_candidate candidate,
              cp_cost *cost);

/* An algorithm and protocol that implement a collective, and how they fare. */
typedef struct {
    cp_candidate candidate; /* at its best channel count, unless the query fixes one */
    double us;              /* infinite if there is an obstacle */
    const char *obstacle;   /* why it cannot run or is ruled out, or NULL */
} cp_rival;

/* Lists every pair, fastest first, then those that cannot run; returns how many. Of the query it
 * reads the collective, size, channels and filter. */
size_t cp_rivals(const cp_comm *comm, const cp_query *query, cp_rival rivals[CP_MAX_RIVALS]);

/* The model cannot tell two times apart if their relative difference is below the tie margin. */
double cp_tie_margin(const cp_comm *comm);
bool cp_is_tie(const cp_comm *comm, double a_us, double b_us);

/* Returns nccl-tests' bus bandwidth, in bytes per microsecond. */
double cp_bus_bandwidth(cp_collective collective, int ranks, uint64_t bytes, double us);

#endif

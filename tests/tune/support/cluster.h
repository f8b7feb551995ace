/* A simulated cluster that answers the runs which `collplan tune` asks for. Its times are the
 * model's on other hardware, and are further bent for each pick, size and setting. */
#ifndef COLLPLAN_TESTS_TUNE_SUPPORT_CLUSTER_H
#define COLLPLAN_TESTS_TUNE_SUPPORT_CLUSTER_H

#include "policy/tune/next.h"
#include "tests/cli/support/program.h"

typedef struct {
    const char *job; /* the options that name the platform, the nodes and the workload */
    cp_platform *platform;
    uint64_t seed;
    double bend;   /* the most by which a pick or a setting departs from the model, as a log */
    double noise;  /* the standard deviation of one run */
    double stalls; /* the share of runs that take 1.5 to 6 times as long */
    int failing;   /* this run, counted from 1, gives no result, then or later; 0 is none */
    test_rng rng;

    const char *rows; /* the measurements so far */
    const char *failed;
    int asked, asked_failed;
} cluster;

/* Slows the platform's network by a seeded amount. */
void cluster_open(cluster *c, const char *platform, const char *job, uint64_t seed);

double true_time(const cluster *c, const cp_comm *comm, cp_query query, const char *settings);

/* Runs `tune` with the measurements so far. It must succeed. */
outcome tune(const cluster *c, const char *arguments);

/* Makes one round of runs, and returns how many were asked for. */
int make_round(cluster *c, int runs);

#endif

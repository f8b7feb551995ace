/* Asks a plugin that may crash or hang for its decisions, from a child process. */
#ifndef COLLPLAN_POLICY_TUNER_HOST_QUERY_H
#define COLLPLAN_POLICY_TUNER_HOST_QUERY_H

#include "policy/table/tuning.h"

#define CP_PLUGIN_TIMEOUT_S 10 /* for each step */

typedef struct {
    int nodes, per_node; /* a shape that the platform has */
    cp_collective collective;
    uint64_t bytes;

    /* The answer. */
    cp_candidate pick; /* what NCCL would run; its channels are the plugin's, in range or not */
    bool changed;      /* from NCCL's own choice */
    const char *fault; /* what the plugin did that would fail or endanger a job, or NULL */
} cp_plugin_decision;

typedef struct {
    char name[CP_NAME_SIZE];
    int api;
    double call_ns, slowest_init_us; /* CPU time */
    cp_error warning;                /* the last that it logged, or "" */
} cp_plugin_report;

/* Answers the decisions; neighbours of one shape share a communicator. api is as for
 * cp_plugin_open(). CP_ERR_FAILED says where the plugin crashed, hung or failed to start. */
cp_status cp_query_plugin(const char *path, int api, const cp_tuning *tuning,
                          cp_plugin_decision *decisions, size_t count, cp_plugin_report *report,
                          cp_error *err);

#endif

/* Asks a plugin that may crash or hang for its decisions, from a child process. */
#ifndef COLLPLAN_POLICY_TUNER_HOST_QUERY_H
#define COLLPLAN_POLICY_TUNER_HOST_QUERY_H

#include "policy/table/tuning.h"

#define CP_PLUGIN_TIMEOUT_S 10 /* for each call into the plugin */

typedef struct {
    int nodes, per_node; /* a shape that the platform has */
    cp_collective collective;
    uint64_t bytes;

    /* The members above are the query, and these are the tuner's answer. */
    cp_candidate pick; /* what NCCL would run; its channels are the plugin's, in range or not */
    bool changed;      /* the pick differs from NCCL's own */
    bool defers;       /* it left the call as it was */
    const char *fault; /* what the plugin did that would fail or endanger a job, or NULL */
} cp_plugin_decision;

typedef struct {
    char name[CP_NAME_SIZE];
    int api;
    double call_ns, slowest_init_us; /* CPU time */
    cp_text table;                   /* the digest of the table that it carries, or "" */
    cp_error warning;                /* the last warning that it logged, or "" */
} cp_plugin_report;

/* Fills in the answer of each decision. Neighbours of one shape share a communicator. An api of 0
 * takes the plugin's newest. CP_ERR_FAILED says where the plugin crashed, hung or failed to start.
 * If report is NULL the calls are not timed, which is far quicker. */
cp_status cp_query_plugin(const char *path, int api, const cp_tuning *tuning,
                          cp_plugin_decision *decisions, size_t count, cp_plugin_report *report,
                          cp_error *err);

#endif

/* Collects the decisions of any tuner, by asking its plugin or by reading a file of them. */
#ifndef COLLPLAN_POLICY_AUDIT_DECISIONS_H
#define COLLPLAN_POLICY_AUDIT_DECISIONS_H

#include "policy/table/words.h"
#include "policy/tuner/host/query.h"

/* A plugin is asked about these node counts unless the caller lists others. */
#define CP_AUDIT_NODES "1-4,8,16,32,64,128,256,1024"

/* It starts zeroed. Whatever the outcome of filling it, the caller frees items. */
typedef struct {
    cp_plugin_decision *items;
    size_t count, capacity;
} cp_plugin_decisions;

cp_status cp_decisions_add(cp_plugin_decisions *decisions, cp_plugin_decision decision,
                           cp_error *err);

/* Tells a shared library from a file of decisions by its name, or else by its first bytes. */
bool cp_is_plugin_file(const char *path);

/* dlopen() looks for a bare name on the library path only. This returns a path, which may lie in
 * room, that finds a file in the working directory first. */
const char *cp_plugin_path(const char *name, cp_phrase *room);

typedef struct {
    const char *path;
    int api;           /* 0 takes the plugin's newest */
    cp_spans nodes;    /* an empty list stands for CP_AUDIT_NODES */
    cp_spans per_node; /* an empty list stands for 1, 2, 4 and a full node */
    cp_warnings warnings;
} cp_plugin_request;

/* Asks about every tuned collective, at the powers of two from 1 KiB to 16 GiB, on each listed
 * shape that the platform has. The plugin runs in a child process, as in cp_query_plugin(). */
cp_status cp_decisions_ask(const cp_plugin_request *request, const cp_tuning *tuning,
                           cp_plugin_decisions *decisions, cp_plugin_report *report, cp_error *err);

/* Reads rows of the measurement format, without times. Each names an algorithm and a protocol, or
 * the algorithm "nccl". Rows of other platforms are left out with a warning. Unless keep_profile is
 * set, the tuning takes the first profile that a row names. */
cp_status cp_decisions_read(const char *path, cp_tuning *tuning, bool keep_profile,
                            const cp_warnings *warnings, cp_plugin_decisions *decisions,
                            cp_error *err);

#endif

/* The built plugin, loaded for one communicator. */
#ifndef COLLPLAN_TESTS_TUNER_SUPPORT_SESSION_H
#define COLLPLAN_TESTS_TUNER_SUPPORT_SESSION_H

#include "policy/table/tuning.h"
#include "policy/table/words.h"
#include "policy/tuner/host/host.h"
#include "tests/cli/support/program.h"
#include "tests/support/measurements.h"

/* Sets the plugin's two variables, each unless NULL, and clears all else that it reads. */
void configure_tuner(const char *table, const char *platform);
void set_variable(const char *name, const char *value);

/* Writes a sealed table with these bands, and returns its path. */
const char *table_with(const char *bands);

/* Runs `table build` with the arguments, and returns the table's path. */
const char *table_built(const char *name, const char *arguments);

/* The path of fixtures/scripted_tuner.c with one API version, such as "3", or with all, for "". */
const char *scripted_tuner(const char *apis);

typedef struct {
    cp_plugin plugin;
    void *context;
    int result; /* of init */
} session;

/* api 0 is the newest. */
session try_plugin(const char *path, int api, int ranks, cp_abi_domains domains);
session try_session(int api, int ranks, cp_abi_domains domains);
session open_session(int api, int nodes, int per_node); /* init must succeed */
void close_session(session *s);

/* What the last session logged, each line after "WARN " or "INFO ". */
const char *session_log(void);

/* What NCCL runs once the plugin has seen the call. */
cp_candidate session_pick(const session *s, cp_plugin_call call);

/* A made-up call. Left alone, NCCL picks tree/ll for all-reduce and ring/simple for the rest. */
cp_plugin_call offer(cp_collective collective, uint64_t bytes);

/* Names what NCCL runs for a call that has the costs of offer(CP_ALLREDUCE). */
const char *session_says(const session *s, cp_collective collective, uint64_t bytes);

#endif

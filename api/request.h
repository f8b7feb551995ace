/* Reads the options that many requests share. */
#ifndef COLLPLAN_API_REQUEST_H
#define COLLPLAN_API_REQUEST_H

#include "api/options.h"
#include "base/settings.h"
#include "policy/rules.h"

/* Reads the config file, the environment, and the options that stand for settings. On CP_OK the
 * caller frees *settings with cp_settings_free(). */
cp_status cp_read_settings(const cp_options *options, cp_settings **settings, cp_error *err);

/* Reads NCCL's variables and nccl-tests' ways of running from the option `settings`. */
cp_status cp_read_run_settings(const cp_options *options, cp_run_settings *settings, cp_error *err);

/* Makes the communicator that `nodes`, which is required, `ranks`, `groups`, `profile`,
 * `library` and `settings` describe on a platform. */
cp_status cp_read_comm(const cp_options *options, const cp_platform *platform, cp_comm *comm,
                       cp_error *err);

/* Reads `collective` and `size`, which are required, `algorithm`, `protocol` and `channels`. */
cp_status cp_read_query(const cp_options *options, cp_query *query, cp_error *err);

/* A job with the rules that bind it. It points into itself, so it must not be copied. */
typedef struct {
    cp_rules *rules;
    cp_policy policy;
    cp_filter filter; /* for cp_query.filter */
} cp_loaded_policy;

/* Reads `framework`, `dtype`, `trait` and the setting of rules. Whatever the outcome, the caller
 * calls cp_loaded_policy_free(), which also accepts a zeroed policy. */
cp_status cp_read_policy(const cp_options *options, cp_loaded_policy *policy, cp_error *err);
void cp_loaded_policy_free(cp_loaded_policy *policy);

/* Does the same for a question whose framework may be one that only trains. */
cp_status cp_read_any_policy(const cp_options *options, cp_loaded_policy *policy, cp_error *err);

#endif

/* The files of timings that a request names: measurement CSV and logs, in any mix. */
#ifndef COLLPLAN_API_LOGS_H
#define COLLPLAN_API_LOGS_H

#include "api/options.h"
#include "hwdb/logs/screen.h"

/* This goes before the options that describe logs, where `nodes` and the like mean something else.
 */
#define CP_LOG_PREFIX "log-"

typedef struct {
    const char *const *paths;
    size_t count;
    const cp_platform *platform; /* may be NULL */
    const char *prefix;          /* "" or CP_LOG_PREFIX */
    cp_screening screening;
} cp_log_files;

/* Loads the files. What a log does not tell comes from `library` and from the prefixed options
 * `collective`, `nodes`, `ranks`, `groups`, `algorithm`, `protocol`, `channels` and `settings`.
 * logs starts zeroed, and whatever the outcome, the caller frees it. */
cp_status cp_read_logs(const cp_options *options, const cp_log_files *files,
                       const cp_warnings *warnings, cp_logs *logs, cp_error *err);

/* Loads the files likewise for a request that uses no model. A log need not tell its nodes, and no
 * row is screened. */
cp_status cp_read_compared_logs(const cp_options *options, const cp_log_files *files,
                                const cp_warnings *warnings, cp_logs *logs, cp_error *err);

/* Fails if an option that describes logs was given. It is for a request that has no benchmark's
 * log. A job's log still takes a shape. */
cp_status cp_refuse_log_options(const cp_options *options, const char *prefix, bool has_job,
                                cp_error *err);

/* Warns of each link test, for a request that has no use for them. */
void cp_ignore_link_tests(const cp_logs *logs, const cp_warnings *warnings);

#endif

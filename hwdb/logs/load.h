/* Loads timings from measurement CSV, or from a log in any of the formats in formats/. The content
 * tells which. A log is streamed, so only its results take memory. */
#ifndef COLLPLAN_HWDB_LOGS_LOAD_H
#define COLLPLAN_HWDB_LOGS_LOAD_H

#include "base/units.h"
#include "hwdb/logs/facts.h"
#include "hwdb/logs/host_list.h"
#include "hwdb/logs/job/job_log.h"
#include "hwdb/logs/link_test.h"
#include "hwdb/measurements.h"
#include "hwdb/platform.h"

#define CP_MAX_LOG_LINE (16 * CP_MIB) /* nccl-tests writes its JSON as one line */
#define CP_MAX_LOG_RUNS 10000         /* of all files together */
#define CP_UNKNOWN_PLATFORM "unknown" /* in rows that were imported without one */

/* What the caller calls each option, such as a flag. Messages use these names when they advise the
 * user, and neutral words in place of any that is NULL. */
typedef struct {
    const char *platform, *collective, *nodes, *ranks, *groups, *algorithm, *protocol, *settings;
} cp_log_option_names;

/* The options say what logs cannot always tell. Zero and NULL mean that it was not given. */
typedef struct {
    const cp_platform *platform;
    bool collective_given;
    cp_collective collective;
    int nodes, ranks, groups, channels;
    const char *algorithm, *protocol, *library;
    const char *settings; /* for the keys that a log or a row does not state */
    bool nodes_optional;  /* a log that does not tell its nodes gives rows with 0, and no error */
    bool silent_runs;     /* a file without results is a silent run, and no error */

    cp_log_option_names names;
    cp_warnings warnings; /* told of every assumption, and of every row that is left out */
} cp_log_options;

typedef enum {
    CP_RUN_TIMED,
    CP_RUN_ONE_RANK,     /* nothing was sent */
    CP_RUN_WRONG_VALUES, /* some rows had them; the others are kept */
    CP_RUN_NO_RESULTS,
    CP_RUN_NOT_MODELLED /* a collective such as scatter, or a table of `collplan run` */
} cp_run_state;

/* One benchmark in a log, or several alike whose lines are mixed. */
typedef struct {
    char file[CP_TEXT_SIZE];
    size_t line;
    cp_run_state state;
    char problem[320]; /* unless it is CP_RUN_TIMED */

    size_t first_row, row_count; /* in the set */
    /* What was forced on it, or "". A row may name what NCCL chose instead. */
    char algorithm[24], protocol[24];
    int channels; /* from the options only: a limit in the log may be a fault */

    /* These are known of a run that has no results too, as far as it got. */
    cp_host_list hosts;       /* all of them in order, or none */
    cp_host_name failed_host; /* the first to report that the benchmark failed, or "" */
    bool collective_known;
    cp_collective collective;
    bool cut_short; /* it has its first lines, but not its last */
    bool silent;    /* it is a whole file without any line of a benchmark's */
    cp_log_facts facts;
} cp_log_run;

/* All that some files hold. It starts zeroed. */
typedef struct {
    cp_measurement_set rows;
    cp_measurement_set untimed; /* rows of CSV with no time, if CP_SCREEN_TOLERATE let them in */
    cp_log_run *runs;
    size_t run_count, run_capacity;
    cp_link_test *links;
    size_t link_count, link_capacity;

    /* If the caller points this at a job log of its own, the files that have NCCL's lines and no
     * sign of a benchmark go there. Otherwise each is a run without results. */
    cp_job_log *job;
} cp_logs;

/* Appends what a file holds; path may be "-". A row's time is the faster of in place and out of
 * place. Fails if the file has no run at all, or if a run needs an option that was not given. A run
 * that went wrong is no failure: its state says so. Whatever the outcome, call cp_logs_free().
 * The logs borrow the options' platform. */
cp_status cp_logs_load(const char *path, const cp_log_options *options, cp_logs *logs,
                       cp_error *err);
void cp_logs_free(cp_logs *logs);

/* Returns the run that a row came from, or NULL if it came from CSV. */
const cp_log_run *cp_logs_run_of(const cp_logs *logs, const cp_measurement *row);

#endif

/* Loads several files of timings, and screens them for runs and rows that should not be used. */
#ifndef COLLPLAN_HWDB_LOGS_SCREEN_H
#define COLLPLAN_HWDB_LOGS_SCREEN_H

#include "hwdb/logs/load.h"

typedef enum {
    CP_SCREEN_NOTHING,  /* the caller looks at each run's state and each point's flag */
    CP_SCREEN_WARN,     /* warn of runs that went wrong, of stalls and of warm-up rows */
    CP_SCREEN_DROP,     /* warn of them, and also remove the stalls and warm-up rows */
    CP_SCREEN_TOLERATE, /* do the same, and accept failed runs alone in a file, or as empty times */
    CP_SCREEN_FLEET     /* as with nothing, but among a fleet's logs a file may be a silent run */
} cp_screening;

/* Loads each file as cp_logs_load() does. Unless screening is CP_SCREEN_NOTHING, it checks each
 * file's runs as cp_logs_check_runs() does, so a file with no usable result is an error unless it
 * is tolerated. */
cp_status cp_logs_load_files(const char *const *paths, size_t count, const cp_log_options *options,
                             cp_screening screening, cp_logs *logs, cp_error *err);

/* Warns of each run, from the index first on, that went wrong. If anything is false, there is no
 * other result to go on, and the last such run is an error instead. */
cp_status cp_logs_check_runs(const cp_logs *logs, size_t first, bool anything,
                             const cp_warnings *warnings, cp_error *err);

/* Warns of rows that the CSV reader passed over. */
void cp_logs_warn_of_passed_over(const cp_logs *logs, const cp_warnings *warnings);

/* Call this once all files are loaded. It warns of rows that the CSV reader passed over, and
 * screens the rows of logs for stalls and warm-up. Rows that came from CSV are never taken for
 * those. Except with CP_SCREEN_WARN, which keeps every row, it also removes symmetric all-gathers
 * and reduce-scatters, which have no model. */
cp_status cp_logs_screen_rows(cp_logs *logs, cp_screening screening, const cp_warnings *warnings,
                              cp_error *err);

#endif

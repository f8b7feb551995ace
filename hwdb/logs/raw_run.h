/* A run as its log gives it, before anything is worked out. Private to this folder: the formats
 * fill raw runs, and accept.c turns them into measurements. */
#ifndef COLLPLAN_HWDB_LOGS_RAW_RUN_H
#define COLLPLAN_HWDB_LOGS_RAW_RUN_H

#include "hwdb/logs/facts.h"
#include "hwdb/logs/rank_list.h"
#include "hwdb/logs/row.h"

#define CP_MAX_RUN_ROWS 100000
#define CP_PROGRAM_NAME_SIZE 32

/* A raw run starts zeroed. */
typedef struct {
    size_t line;
    char program[CP_PROGRAM_NAME_SIZE]; /* "all_reduce", from "all_reduce_perf" */
    bool program_sure;                  /* the benchmark said so itself; else a command line did */
    int version;                        /* NCCL's code, such as 22803, or 0 */
    int ranks, nodes;  /* if a format states them without a list of ranks; else 0 */
    int jobs, footers; /* benchmarks that started, and that finished */
    bool failed_check; /* a footer counts wrong values */
    bool no_benchmark; /* the file has NCCL's lines, and none of a benchmark's */
    bool row_open;     /* the last row may go on in a later line */
    cp_log_columns columns;
    cp_rank_list rank_list;
    cp_host_list launched_on; /* as a script of collplan's says */
    cp_host_name failed_host;
    cp_log_facts facts;
    cp_log_row *rows;
    size_t row_count, row_capacity;
} cp_raw_run;

/* Whether a benchmark has announced itself or printed a row. */
static inline bool cp_raw_run_has_begun(const cp_raw_run *raw)
{
    return raw->jobs > 0 || raw->row_count > 0;
}

cp_status cp_raw_run_add_row(cp_raw_run *raw, const cp_log_row *row, cp_error *err);
void cp_raw_run_clear(cp_raw_run *raw);

#endif

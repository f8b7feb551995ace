/* The logs of a job that is no benchmark, as what each process stated. The files may be one for the
 * job, for each host or for each rank. Repeats are only counted, so a log's length costs no memory.
 */
#ifndef COLLPLAN_HWDB_LOGS_JOB_JOB_LOG_H
#define COLLPLAN_HWDB_LOGS_JOB_JOB_LOG_H

#include "hwdb/logs/facts.h"
#include "hwdb/logs/job/topics.h"
#include "hwdb/logs/job/writers.h"

#define CP_MAX_JOB_STATEMENTS 4000000
#define CP_MAX_JOB_CALLS 64 /* kinds of call; those that move the most data are kept */

/* The first line in which a process made a claim. Equal texts are equal pointers. */
typedef struct {
    cp_job_topic topic;
    bool sealed;
    int rank, ranks, nodes;
    const char *name, *value;
    const char *text, *file;
    size_t line, repeats;
    size_t writer;
    size_t previous; /* 1 more than the index of the writer's statement before it, or 0 */
} cp_job_statement;

/* The calls of one collective, size and shape, by all processes together. */
typedef struct {
    cp_collective collective;
    uint64_t bytes;
    int ranks, nodes; /* nodes is 0 if no line gives it */
    double count;
} cp_job_call;

typedef struct {
    size_t statements;
    size_t messages, torn; /* NCCL's lines, and those of them that were skipped */
    bool thinned;          /* a log collector dropped lines that it took for repeats */
    cp_job_call calls[CP_MAX_JOB_CALLS];
    size_t call_count;
} cp_job_tally;

/* It starts zeroed. */
typedef struct {
    cp_job_statement *statements; /* in the order of their lines */
    size_t capacity;
    cp_log_writers writers;
    cp_job_tally tally;
    cp_job_tally kept; /* as it was after the last file that was a job's */

    const char *first_file;
    size_t files, silent_files; /* with and without lines of NCCL's */
    cp_log_facts echoed;        /* the variables in other lines, such as a script's */
    int nodes, ranks;           /* as the user gave them, or 0 */
    const char *settings;       /* likewise, or NULL */
    struct json_t *texts;
} cp_job_log;

cp_status cp_job_log_read_line(cp_job_log *log, const char *file, size_t number, const char *line,
                               cp_error *err);

/* Whether the file that is being read has a line of NCCL's. */
bool cp_job_log_has_news(const cp_job_log *log);

/* One of these ends each file. The second forgets its lines, as it was a benchmark's after all. */
cp_status cp_job_log_keep_file(cp_job_log *log, const char *file, cp_error *err);
void cp_job_log_drop_file(cp_job_log *log);

void cp_job_log_free(cp_job_log *log);

#endif

/* Who is in a job's logs, and what each of them said. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_JOB_ROSTER_H
#define COLLPLAN_EXEC_DIAGNOSE_JOB_ROSTER_H

#include "base/phrase.h"
#include "hwdb/logs/job/job_log.h"

typedef struct {
    const char *host;          /* "" if its lines name none */
    size_t host_number;        /* from 1; 0 for all that name none */
    int rank, ranks;           /* in its largest communicator; ranks is 0 if no line tells */
    size_t job;                /* equal for the processes that are compared with one another */
    bool present;              /* it made a statement */
    bool has_network, has_end; /* the log has those two lines of a communicator's start */
    bool has_id;               /* it names a communicator by its identifier */
    bool uses_sockets;
} cp_job_process;

typedef struct {
    const cp_job_statement *said;
    const cp_job_process *by;
} cp_job_entry;

/* Some entries that lie together. */
typedef struct {
    const cp_job_entry *first, *end;
} cp_job_span;

typedef struct {
    const cp_job_log *log;
    cp_job_process *processes; /* as the log numbers its writers */
    size_t process_count;
    cp_job_entry *entries; /* by topic, name, value, host and line */
    size_t count;
    size_t hosts, named; /* how many hosts, and how many processes on them */
    size_t jobs;         /* that are known to be separate */
    size_t torn;         /* lines that were left out */
} cp_job_roster;

/* The roster borrows the log. Whatever the outcome, call cp_job_roster_free(). */
cp_status cp_job_roster_make(const cp_job_log *log, cp_job_roster *roster, cp_error *err);
void cp_job_roster_free(cp_job_roster *roster);

/* Finds the entries on a topic, and with that name and value unless they are NULL. */
cp_job_span cp_job_find(const cp_job_roster *roster, cp_job_topic topic, const char *name,
                        const char *value);

/* These take from the front of *rest the entries with one name, or with one name and value. They
 * return false if there are none left. */
bool cp_job_next_name(cp_job_span *rest, cp_job_span *taken);
bool cp_job_next_value(cp_job_span *rest, cp_job_span *taken);

static inline bool cp_job_any(cp_job_span span)
{
    return span.first < span.end;
}

/* Counts the hosts of entries that have one value. */
size_t cp_job_count_hosts(cp_job_span span);

/* Returns the entry whose line was read first. There must be one. */
const cp_job_entry *cp_job_earliest(cp_job_span span);

/* Gives "job.log:12". */
cp_phrase cp_job_place(const cp_job_statement *said);

/* Whether a statement says that the network, or libfabric's provider, is TCP. */
bool cp_job_says_sockets(const cp_job_statement *said);

#endif

/* What the traces of one job record of its collectives. Files are streamed, so totals are kept for
 * every call and single calls for a sample. docs/traces.md has the formats and the limits. */
#ifndef COLLPLAN_HWDB_TRACES_TRACE_H
#define COLLPLAN_HWDB_TRACES_TRACE_H

#include <stdint.h>

#include "base/encoding.h"
#include "base/names.h"
#include "hwdb/profile.h"

#define CP_MAX_TRACE_RANKS (1 << 20)
#define CP_MAX_SAMPLED_CALLS (1 << 19)
#define CP_TRACE_WORD_SIZE 16

typedef enum {
    CP_TRACE_KINETO,
    CP_TRACE_FLIGHT,
    CP_TRACE_INSPECTOR,
    CP_TRACE_FORMAT_COUNT,
    CP_TRACE_NONE = CP_TRACE_FORMAT_COUNT
} cp_trace_format;

/* One rank of the job. A number that the trace does not give is -1, and such a time is NaN. */
typedef struct {
    const char *file;        /* the first that shows it */
    char host[CP_NAME_SIZE]; /* may be empty */
    int pid, rank;
    int steps;                  /* that the profiler marked, or 0 */
    int first_step;             /* of the file that was read last */
    double span_us;             /* from its first work to its last */
    double busy_us, exposed_us; /* in some collective, and in one with no compute beside it */

    /* Only a flight recorder gives these. */
    bool from_start;       /* the dump still holds the rank's first call */
    bool progressing;      /* it finished a call just before the dump */
    int64_t most_enqueued; /* the highest sequence number in any of its groups */
    int64_t stuck_record;  /* its oldest unfinished call, counted over all groups */
    int stuck_group;
    int stuck_peer; /* the job's rank at the far end, if that call is a send or a receive */
} cp_trace_process;

/* A communicator. */
typedef struct {
    char name[CP_NAME_SIZE], description[CP_NAME_SIZE];
    int ranks;         /* 0 if it is not known */
    int first, stride; /* of its ranks in the job; the stride is 0 if uneven or not known */
    int nodes;         /* as NCCL counts them, or 0 */
    int traced;        /* how many of its ranks have a member below */
    bool foreign;      /* it is not NCCL's, so the model says nothing of it */
} cp_trace_group;

/* What one process did in one group. */
typedef struct {
    int process, group;
    int rank;                             /* within the group, or -1 */
    int64_t next_sequence[CP_REDUCE + 1]; /* that Inspector should give each collective */

    /* These are a flight recorder's sequence numbers of collectives, or -1. */
    int64_t last_enqueued, last_finished, unfinished;

    /* These describe the oldest unfinished collective, or else the last one. */
    int64_t record;
    bool started;             /* it was seen to start on the GPU */
    cp_collective collective; /* CP_COLLECTIVE_COUNT if it is none that we model */
    uint64_t bytes;
} cp_trace_member;

/* The calls of one size in one group. Its totals are over all the group's traced ranks. */
typedef struct {
    int group;
    cp_collective collective;
    uint64_t bytes; /* as nccl-tests counts them, or 0 if the trace does not say */
    char algorithm[CP_TRACE_WORD_SIZE], protocol[CP_TRACE_WORD_SIZE]; /* empty unless it says */
    bool uneven; /* an all-to-all in which the rank sent more or less than it received */

    uint64_t count, timed;
    double total_us;
} cp_trace_kind;

/* One rank's part in one call. Parts of the same call have the same series and sequence. */
typedef struct {
    uint64_t sequence;
    int series, kind, process;
    float us;
} cp_trace_call;

/* The traces of one format. It starts zeroed, and borrows the files' names. */
typedef struct {
    size_t files;
    int world;                        /* the ranks in the job, as far as the traces show */
    int sm;                           /* the GPUs' compute capability, or 0 */
    char library[CP_TRACE_WORD_SIZE]; /* NCCL's version, such as "2.28.9", or empty */

    cp_trace_process *processes;
    cp_trace_group *groups;
    cp_trace_member *members;
    cp_trace_kind *kinds;
    size_t process_count, group_count, member_count, kind_count;

    /* One call in 2^thinning is kept, and it is the same one on every rank. */
    cp_trace_call *calls;
    size_t call_count;
    int thinning;

    /* These count calls that were left out or changed, over all files. */
    size_t undescribed; /* the trace does not give their collective, type or group */
    size_t unmodelled;  /* such as gathers and scatters */
    size_t dropped;     /* by the recorder, or as older than a limit */
    size_t rounded;     /* counted at a nearby size */
    size_t cut_short;   /* last lines */
    bool coarse;        /* there were so many kernels that exposed time is an estimate */

    /* The rest belongs to hwdb/traces/store.c. */
    size_t process_room, group_room, member_room, kind_room, call_room;
    void *index;
    struct cp_trace_key *keys;
} cp_traces;

/* Returns "kineto", "flight_recorder" or "inspector". */
const char *cp_trace_format_name(cp_trace_format format);

/* A trace whose first block has been read. It borrows its path. */
typedef struct {
    const char *path;
    cp_trace_format format;
    cp_byte_span start;
    struct cp_trace_source *source;
} cp_trace_file;

/* Tells a trace by how it starts. Other text, and what cannot be opened, gets CP_TRACE_NONE and is
 * left unread, even in a pipe. A pickle, and gzip of anything else, are errors. */
cp_status cp_trace_open(const char *path, cp_trace_file *file, cp_error *err);
void cp_trace_close(cp_trace_file *file);

/* Adds a file to traces of the same format. After a failure they can only be freed. */
cp_status cp_traces_read(const cp_trace_file *file, cp_traces *traces, cp_error *err);
void cp_traces_free(cp_traces *traces);

/* Says what the readers left out or changed, as a list between semicolons. It may be empty. */
void cp_traces_caveat(const cp_traces *traces, char caveat[CP_TEXT_SIZE]);

/* Rounds a size to its leading bits. */
uint64_t cp_round_to_bits(uint64_t bytes, int bits);

#endif

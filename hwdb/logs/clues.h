/* What NCCL and its plugins say about a run, in INFO and WARN lines, and how it was set up. */
#ifndef COLLPLAN_HWDB_LOGS_CLUES_H
#define COLLPLAN_HWDB_LOGS_CLUES_H

#include <stdint.h>

#include "base/names.h"
#include "hwdb/logs/words.h"

#define CP_MAX_LOGGED_PICKS 64

typedef enum {
    CP_CLUE_VERSION,
    CP_CLUE_SHAPE,              /* "nRanks 16 nNodes 2" */
    CP_CLUE_INSTANCE,           /* the instance type, by AWS's plugin */
    CP_CLUE_NETWORK,            /* a network other than sockets */
    CP_CLUE_PROVIDER,           /* a libfabric provider other than TCP */
    CP_CLUE_SOCKETS,            /* either of those is TCP, on any rank */
    CP_CLUE_PLUGIN_FAILED,      /* the network plugin did not start */
    CP_CLUE_NICS,               /* not the first such line, but the one with the fewest */
    CP_CLUE_GPUDIRECT,          /* a connection uses it */
    CP_CLUE_STAGED,             /* a connection does not */
    CP_CLUE_GPUDIRECT_DISABLED, /* for an adapter */
    CP_CLUE_SHARED_MEMORY,      /* two accelerators talk through the host */
    CP_CLUE_NO_NVLS,
    CP_CLUE_CHANNELS,
    CP_CLUE_NO_PATH, /* a graph search failed */
    CP_CLUE_TUNER,
    CP_CLUE_NO_TUNER,
    CP_CLUE_OWN_TUNER, /* collplan's account of what it loaded */
    CP_CLUE_OWN_TABLE, /* `collplan run` printed the table */
    CP_CLUE_WARNING,
    CP_CLUE_FAILURE, /* of the benchmark itself */

    /* Environment variables. Their text is "NAME=value". */
    CP_FIRST_SETTING,
    CP_SET_ALGO = CP_FIRST_SETTING,
    CP_SET_PROTO,
    CP_SET_MAX_NCHANNELS,
    CP_SET_MAX_CTAS,
    CP_SET_NVLS_ENABLE,
    CP_SET_P2P_DISABLE,
    CP_SET_IB_DISABLE,
    CP_SET_NET_GDR_LEVEL,
    CP_SET_TUNER_PLUGIN,
    CP_CLUE_COUNT
} cp_clue;

typedef struct {
    size_t line; /* 0: the log does not say it */
    char text[160];
} cp_quote;

/* A choice for one size, in NCCL's numbering; -1 where none was logged. */
typedef struct {
    int algorithm, protocol;
} cp_logged_choice;

typedef struct {
    uint64_t bytes; /* as the line gives it: one rank's part, for all-gather and reduce-scatter */
    cp_logged_choice ran, wanted; /* by NCCL's line, and by the tuner's */
} cp_logged_pick;

/* Starts zeroed. */
typedef struct {
    cp_quote quotes[CP_CLUE_COUNT]; /* the first line of each kind */
    int nics;                       /* the fewest that a rank found; 0 if none says */
    cp_logged_pick picks[CP_MAX_LOGGED_PICKS];
    size_t pick_count;
} cp_clues;

/* Keeps text, unless there is such a clue already. */
void cp_clues_quote(cp_clues *clues, cp_clue clue, const char *text, size_t line);

/* Reads what follows "NCCL INFO " or "NCCL WARN ". */
void cp_clues_read(cp_clues *clues, const char *message, size_t line);

/* Reads every NCCL_NAME=value in text, such as a command line. The last value counts. */
void cp_clues_read_settings(cp_clues *clues, const char *text, size_t line);

/* Adds the quotes of more that clues lacks. */
void cp_clues_merge(cp_clues *clues, const cp_clues *more);

/* The value of a variable, or NULL. */
const char *cp_clues_setting(const cp_clues *clues, cp_clue variable);

/* The pick for a row of the benchmark, or NULL. */
const cp_logged_pick *cp_clues_pick(const cp_clues *clues, cp_collective collective, int ranks,
                                    uint64_t bytes);

/* Our name for one of NCCL's algorithm numbers, or NULL. */
const char *cp_logged_algorithm_name(int algorithm);

#endif

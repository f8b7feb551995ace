/* What NCCL and its plugins say about a run, in INFO and WARN lines, and how it was set up. */
#ifndef COLLPLAN_HWDB_LOGS_FACTS_H
#define COLLPLAN_HWDB_LOGS_FACTS_H

#include <stdint.h>

#include "base/names.h"
#include "hwdb/logs/words.h"

#define CP_MAX_LOGGED_PICKS 64
#define CP_MAX_LOGGED_SETTINGS 32

typedef enum {
    CP_LOGGED_VERSION,
    CP_LOGGED_SHAPE,              /* "nRanks 16 nNodes 2" */
    CP_LOGGED_INSTANCE,           /* the instance type, by AWS's plugin */
    CP_LOGGED_NETWORK,            /* a network other than sockets */
    CP_LOGGED_PROVIDER,           /* a libfabric provider other than TCP */
    CP_LOGGED_SOCKETS,            /* the network or the provider is TCP, on any rank */
    CP_LOGGED_PLUGIN_FAILED,      /* the network plugin did not start */
    CP_LOGGED_NICS,               /* the line that lists the fewest NICs */
    CP_LOGGED_GPUDIRECT,          /* a connection uses GPUDirect RDMA */
    CP_LOGGED_STAGED,             /* a connection goes through host memory */
    CP_LOGGED_GPUDIRECT_DISABLED, /* NCCL turned it off for an adapter */
    CP_LOGGED_SHARED_MEMORY,      /* two accelerators talk through the host */
    CP_LOGGED_NO_NVLS,
    CP_LOGGED_CHANNELS,
    CP_LOGGED_NO_PATH, /* a graph search failed */
    CP_LOGGED_TUNER,
    CP_LOGGED_NO_TUNER,
    CP_LOGGED_OWN_TUNER,    /* collplan's account of what it loaded */
    CP_LOGGED_OWN_TABLE,    /* `collplan run` printed the table */
    CP_LOGGED_PLANNED,      /* a script of `collplan tune` made the run; the text is its platform */
    CP_LOGGED_PLUGIN_SIZES, /* the buffer and chunk sizes that AWS's plugin set, as settings */
    CP_LOGGED_WARNING,
    CP_LOGGED_FAILURE, /* the benchmark itself failed */

    /* The rest are environment variables. Their text is "NAME=value". */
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
    CP_LOG_FACT_COUNT
} cp_log_fact;

typedef struct {
    size_t line; /* 0: the log does not say it */
    char text[160];
} cp_log_excerpt;

/* A choice for one size, in NCCL's numbering; -1 where none was logged. */
typedef struct {
    int algorithm, protocol;
} cp_logged_choice;

typedef struct {
    uint64_t bytes; /* as the line gives it: one rank's part, for all-gather and reduce-scatter */
    cp_logged_choice ran, wanted; /* by NCCL's line, and by the tuner's */
} cp_logged_pick;

/* The facts of one run start zeroed. */
typedef struct {
    cp_log_excerpt excerpts[CP_LOG_FACT_COUNT]; /* the first line of each kind */
    int nics;                                   /* the fewest that a rank found; 0 if none says */
    cp_logged_pick picks[CP_MAX_LOGGED_PICKS];
    size_t pick_count;

    /* Each KEY=VALUE that may bear on time, as the log has it, and the line of one too many. */
    cp_log_excerpt settings[CP_MAX_LOGGED_SETTINGS];
    size_t setting_count, overflow_line;
} cp_log_facts;

/* Keeps text as the fact's excerpt, unless it has one already. */
void cp_log_facts_keep(cp_log_facts *facts, cp_log_fact fact, const char *text, size_t line);

/* Reads what follows "NCCL INFO " or "NCCL WARN ". */
void cp_log_facts_read(cp_log_facts *facts, const char *message, size_t line);

/* Reads every NCCL_NAME=value in text, such as a command line. The last value counts. */
void cp_log_facts_read_settings(cp_log_facts *facts, const char *text, size_t line);

/* Sets a variable or a way of running, or with an empty value unsets it. */
void cp_log_facts_set(cp_log_facts *facts, cp_word name, cp_word value, size_t line);

/* Returns the setting whose key text starts with, up to any '=', or NULL. */
const cp_log_excerpt *cp_log_facts_stated(const cp_log_facts *facts, const char *text);

/* Copies from more each excerpt and setting that facts lacks. */
void cp_log_facts_merge(cp_log_facts *facts, const cp_log_facts *more);

/* Returns the value that the log gives a variable, or NULL. */
const char *cp_log_facts_setting(const cp_log_facts *facts, cp_log_fact variable);

/* Counts the devices in a message such as
 * "NET/IB : Using [0]mlx5_0:1/IB [1]={[1] mlx5_1:1/RoCE, [2] mlx5_2:1/RoCE} [RO]; OOB eth0" */
int cp_count_ib_devices(const char *message);

/* Returns NCCL's number for an algorithm or else a protocol, or -1. NCCL logs them by name, and in
 * older versions by number. */
int cp_logged_choice_number(cp_word word, bool algorithm);

/* Returns the pick for a row of the benchmark, or NULL. */
const cp_logged_pick *cp_log_facts_pick(const cp_log_facts *facts, cp_collective collective,
                                        int ranks, uint64_t bytes);

#endif

/* This module is also two plugins of the NCCL that it drives: a tuner that steers it to one
 * algorithm and protocol, and a profiler that sees what it then runs.
 *
 * NCCL_ALGO and NCCL_PROTO would need a communicator for each pair, and naming LL128 there switches
 * off NCCL's check that it is safe. The tuner only favours an entry that NCCL's own cost table
 * offers, so nothing runs that NCCL would not allow.
 *
 * Plugins belong to a process, and so does this state: there is one rank in each. */
#ifndef COLLPLAN_EXEC_BACKENDS_NCCL_PLUGINS_H
#define COLLPLAN_EXEC_BACKENDS_NCCL_PLUGINS_H

#include <stdbool.h>
#include <stddef.h>

/* The module's soname, which finds it among the loaded libraries. NCCL 2.27.3 takes no path. */
#define CP_PLUGINS_NAME "libcollplan-nccl.so"

#define CP_ANY (-1)

/* An algorithm, a protocol and a channel count, in NCCL's numbering. */
typedef struct {
    int algorithm, protocol; /* or CP_ANY */
    int channels;            /* or 0 */
} cp_nccl_pick;

#define CP_NO_PICK ((cp_nccl_pick){CP_ANY, CP_ANY, 0})

typedef struct {
    bool asked;    /* NCCL offered the tuner some pair, as it does not for a symmetric kernel */
    bool disabled; /* NCCL allows nothing that fits the pick, so it was left to choose */
    bool uncapped; /* the count of channels was withheld, as NCCL would not check it */
    bool seen;     /* the profiler saw a collective, which ran describes */
    cp_nccl_pick ran;
} cp_nccl_trace;

/* Returns whether the network does the summing. NCCL then launches as many channels as a tuner asks
 * for, even ones that the communicator lacks (scheduleCollTasksToPlan). */
bool cp_sums_in_network(int algorithm, size_t nodes);

/* Steers the collectives that are queued after this call to the pick. */
void cp_plugins_steer(cp_nccl_pick pick);

/* Returns whether the tuner serves a communicator. */
bool cp_plugins_tuner_is_loaded(void);

/* The profiler watches the collectives between these two calls. At other times it gets no
 * events. */
void cp_plugins_start_watching(void);
cp_nccl_trace cp_plugins_stop_watching(void);

#endif

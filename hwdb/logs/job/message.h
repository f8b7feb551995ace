/* NCCL's own lines, wherever in a line of a job's output they are:
 *
 *   host:pid:thread [device] NCCL INFO text
 *   [time] host:pid:thread [device] file.cc:12 NCCL WARN text
 *
 * Launchers add prefixes, and ranks that share a pipe break into one another's lines. */
#ifndef COLLPLAN_HWDB_LOGS_JOB_MESSAGE_H
#define COLLPLAN_HWDB_LOGS_JOB_MESSAGE_H

#include "base/names.h"
#include "hwdb/logs/words.h"

typedef struct {
    cp_word host;    /* with any text that is glued before it; empty if the line has none */
    int pid, device; /* 0 if the line has none */
    bool warning;
    bool torn;       /* another message starts inside it, so its end is lost */
    bool thinned;    /* a log collector left out others like it */
    char text[1100]; /* NCCL's own limit is near 1,024 */
} cp_nccl_message;

/* Returns where "NCCL INFO " or "NCCL WARN " is in text, or NULL. */
const char *cp_find_nccl_message(const char *text);

/* Reads the next message in the rest of a line and moves *rest on, or returns false. */
bool cp_next_nccl_message(const char **rest, cp_nccl_message *message);

/* A line of NCCL_DEBUG_SUBSYS=COLL:
 *
 *   AllReduce: opCount 3 ... count 4096 datatype 9 op 0 root 0 comm 0x5 [nranks=16] stream 0x9 */
typedef struct {
    cp_collective collective;
    uint64_t bytes; /* as nccl-tests counts them */
    int ranks;
    int peer;     /* the root, or where a send goes */
    cp_word comm; /* its address in the process */
} cp_logged_call;

typedef enum {
    CP_CALL_NONE, /* the message is about something else */
    CP_CALL_READ,
    CP_CALL_IDLE,      /* a receive, which its send accounts for, or a call with one rank */
    CP_CALL_UNREADABLE /* it is cut short, or of a collective that is not modelled */
} cp_call_reading;

bool cp_is_logged_call(const char *text);

/* The call borrows the text. */
cp_call_reading cp_read_logged_call(const char *text, cp_logged_call *call);

#endif

/* What an algorithm's row tells the simulator: how a call is cut into a schedule, and what software
 * adds to the datasheet's links at each step of it.
 *
 * Times are in microseconds. A zeroed member costs nothing, so a zeroed timing stands for ideal
 * links. The hooks only read and fill a schedule's types, so a program that never simulates links
 * no schedule. */
#ifndef COLLPLAN_MODEL_ALGORITHMS_STEP_TIMING_H
#define COLLPLAN_MODEL_ALGORITHMS_STEP_TIMING_H

#include "model/algorithm.h"
#include "model/schedule/schedule.h"

#define CP_MAX_WINDOW 8

/* A runtime that has no chunk size of its own is taken to stream its data in this many pieces. */
#define CP_STREAMED_PIECES 16

/* A kernel that writes straight into its peer's memory lets the peer start almost at once. This is
 * the overlap of such a hop. */
#define CP_CUT_THROUGH (15.0 / 16)

/* The argument of cp_algorithm.cut. */
struct cp_cutting {
    const cp_comm *comm;
    uint64_t bytes;     /* the call's size */
    double chunk_bytes; /* as the cost recorded it */
    int link_rings;     /* the fewest rings that use every scale-up link */
    /* The hook changes this spec, whose elements are bytes. If it leaves order_count at 0, every
     * channel gets an order of its own. */
    cp_schedule_spec *spec;
};

/* The argument of cp_algorithm.step_timing. */
struct cp_timed_call {
    const cp_comm *comm;
    cp_protocol protocol;
    const cp_schedule *schedule; /* its elements are bytes */
};

/* How long a lane works on the data of one round. */
typedef struct {
    double fixed_us, us_per_byte;
    double fan;                /* the share of that work that each peer beyond the first adds */
    double adding_us_per_byte; /* the extra for data that the lane adds up */
    bool duplex;               /* it works on what it receives while it sends, not afterwards */
} cp_processing;

/* How a message gets from one rank to another. */
typedef struct {
    double hop_us;
    double loss;     /* the share of a link's rate that carries no data */
    double overlap;  /* the share of a message that may lag while its receiver starts on it */
    unsigned window; /* messages that a sender may be ahead: a power of two, or 0 for the most */
} cp_hop_timing;

struct cp_step_timing {
    double launch_us;
    cp_processing processing;
    cp_processing switch_processing; /* for a round whose only peer is a switch of the domain */

    cp_hop_timing local, remote; /* within a domain, and through the network */
    double node_hop_us;          /* the extra for a hop to another node of the domain */
    double switch_us;            /* the extra for a hop to a network's switch that adds */

    double message_us;          /* an adapter's time to post each message */
    double ramp_us, ramp_bytes; /* a hop's extra latency, once messages are well past that size */
    double credit_us;           /* for the receiver's control message to reach the sender */
    double rendezvous_us;       /* the extra for a message above the eager limit */
    double host_us_per_byte;    /* a node's host memory, where messages are staged in it */
    double staging_us_per_byte; /* what that staging adds to a hop */

    /* The rest are for the corrections in model/simulator/correction.h. */
    bool jitters;
    bool lockstep; /* each round waits for the messages of the one before */
    double contention, skew_us;
    double spared_us;    /* work that the lanes do on the first chunk, and a kernel does not */
    double fill_hidden;  /* the share of a pipeline's filling that other work overlaps */
    double other_groups; /* the share of the busiest link's time that is other groups' */
    double wait_hidden;  /* the share of a rank's waiting in which they send */
};

/* Leaves a hop only this share of the rate that it had. */
static inline void cp_derate(cp_hop_timing *hop, double efficiency)
{
    hop->loss = 1 - (1 - hop->loss) * efficiency;
}

/* Returns the timing that all of NCCL's algorithms start from. */
cp_step_timing cp_nccl_step_timing(const cp_timed_call *call);

/* Changes a timing to that of NCCL's double binary tree between domains. */
void cp_time_double_tree(const cp_timed_call *call, cp_step_timing *timing);

/* Returns the timing of a chain within each domain whose heads are joined above it, as in tree and
 * CollNet chain. */
cp_step_timing cp_chain_step_timing(const cp_timed_call *call);

/* Returns the timing of an algorithm in which the NVSwitch reduces and multicasts. latency_us is
 * for the whole way through the switch, and rate is that of one channel. */
cp_step_timing cp_multicast_step_timing(const cp_timed_call *call, double latency_us, double rate);

/* Several rows share each of these cuts. */
void cp_tree_cut(const cp_cutting *cutting);
void cp_nvls_cut(const cp_cutting *cutting);
void cp_pat_cut(const cp_cutting *cutting);

#endif

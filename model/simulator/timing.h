/* What software adds to the datasheet's links. Times are in microseconds and rates in bytes per
 * microsecond. A zeroed member costs nothing, so a zeroed whole stands for ideal links. */
#ifndef COLLPLAN_MODEL_SIMULATOR_TIMING_H
#define COLLPLAN_MODEL_SIMULATOR_TIMING_H

#include "model/predict.h"
#include "model/schedule/schedule.h"

#define CP_MAX_WINDOW 8

/* How long a lane works on the data of one round. */
typedef struct {
    double fixed_us, us_per_byte;
    double fan;                /* the share of that work that each peer beyond the first adds */
    double adding_us_per_byte; /* more, for data that it adds up */
    bool duplex;               /* it works on what it receives while it sends, not afterwards */
} cp_pace;

typedef struct {
    double hop_us;
    double loss;     /* the share of a link's rate that carries no data */
    double overlap;  /* the share of a message that may lag while its receiver starts on it */
    unsigned window; /* messages that a sender may be ahead: a power of two, or 0 for the most */
} cp_hop_timing;

typedef struct {
    double launch_us;
    cp_pace pace;
    cp_pace switch_pace; /* of a round whose only peer is a switch of the domain */

    cp_hop_timing local, remote; /* within a domain, and through the network */
    double node_hop_us;          /* more, to another node of the domain */
    double switch_us;            /* more, to a network's switch that adds */

    double message_us;          /* that an adapter takes to post each message */
    double ramp_us, ramp_bytes; /* a hop's extra latency, once messages are well past that size */
    double credit_us;           /* for the receiver's control message to reach the sender */
    double rendezvous_us;       /* more, for a message above the eager limit */
    double host_us_per_byte;    /* of a node's host memory, where messages are staged in it */
    double staging_us_per_byte; /* that staging adds to a hop */

    /* For the allowances in allowance.h. */
    bool jitters;
    bool lockstep; /* each round waits for the messages of the one before */
    double contention, skew_us;
    double fill_hidden; /* the share of a chain's filling that the next call overlaps */
} cp_step_timing;

/* From the communicator's profile, for a candidate that runs as this schedule of bytes. */
cp_step_timing cp_step_timing_of(const cp_comm *comm, cp_candidate candidate,
                                 const cp_schedule *schedule);

#endif

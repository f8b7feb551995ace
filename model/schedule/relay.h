/* Algorithms that stream pieces of the data through chains, trees and switches.
 *
 * Each lane is a relay: in round k it takes piece k from its sources and adds them up, while it
 * passes piece k - 1 on. An algorithm describes what one lane does with one piece, by calling the
 * functions below in the order that they are declared. */
#ifndef COLLPLAN_MODEL_SCHEDULE_RELAY_H
#define COLLPLAN_MODEL_SCHEDULE_RELAY_H

#include "model/schedule/builder.h"

typedef struct {
    const cp_schedule *schedule;
    int endpoint, lane;
    uint64_t piece;
    uint64_t length; /* the algorithm sets this first */

    /* The rest is for relay.c. */
    cp_round_writer *writer;
    bool sending, has_value;
    cp_place value, target;
} cp_relay;

/* Says that the piece ends up at this offset of the output, rather than in scratch. */
void cp_relay_keep(cp_relay *relay, uint64_t offset);

/* Says that this rank's input, from this offset, is added into the piece. */
void cp_relay_contribute(cp_relay *relay, uint64_t offset);

/* These name a peer that the piece comes from, and a peer's lane that it goes to. */
void cp_relay_from(cp_relay *relay, int peer);
void cp_relay_to(cp_relay *relay, int peer, int lane);

/* Sets the lanes, rounds and scratch, once the chunk is settled. */
void cp_relays_plan(cp_schedule *schedule, int lanes_per_channel, uint64_t pieces);

/* Writes one round of a lane, from the algorithm's description of a piece. */
void cp_relays_write(cp_round_writer *writer, void (*describe)(cp_relay *relay));

/* These return the endpoints that stand for a domain's switch and for the network's. */
static inline int cp_domain_switch(const cp_schedule *schedule, int domain)
{
    return schedule->spec.ranks + domain;
}

static inline int cp_network_switch(const cp_schedule *schedule)
{
    return schedule->spec.ranks + schedule->domains;
}

#endif

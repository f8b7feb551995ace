/* All-reduce along a chain within each domain, which tree and CollNet chain share. Each channel
 * has two lanes: one sums towards the head of the chain, and one spreads the result from it. */
#ifndef COLLPLAN_MODEL_SCHEDULE_CHAIN_H
#define COLLPLAN_MODEL_SCHEDULE_CHAIN_H

#include "model/schedule/relay.h"

/* The endpoints next to a lane, towards the root and away from it. */
typedef struct {
    int parent; /* -1 at the root */
    int children[3];
    int child_count;
} cp_neighbours;

/* Sets the lanes, rounds and scratch of a schedule of chains. */
void cp_chains_plan(cp_schedule *schedule);

static inline int cp_chain_channel(const cp_relay *relay)
{
    return relay->lane / 2;
}

/* Returns the rank at the head of a domain's chain, on the relay's channel. */
int cp_chain_head(const cp_relay *relay, int domain);

/* Returns the rank's neighbours within its domain. The head has no parent. */
cp_neighbours cp_chain_neighbours(const cp_relay *relay);

/* Sets the relay's length, and returns where its piece starts. */
uint64_t cp_chain_piece(cp_relay *relay);

/* Describes what a lane with these neighbours does with its piece. */
void cp_chain_describe(cp_relay *relay, const cp_neighbours *neighbours);

#endif

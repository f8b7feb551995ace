/* All-reduce along a chain within each domain, which tree and CollNet chain share. Each channel
 * has two lanes: one sums towards the head of the chain, and one spreads the result from it. */
#ifndef COLLPLAN_MODEL_SCHEDULE_CHAIN_H
#define COLLPLAN_MODEL_SCHEDULE_CHAIN_H

#include "model/schedule/relay.h"

/* A lane's neighbours. */
typedef struct {
    int parent; /* -1 at the root */
    int children[3];
    int child_count;
} cp_family;

void cp_chains_plan(cp_schedule *schedule);

static inline int cp_chain_channel(const cp_relay *relay)
{
    return relay->lane / 2;
}

int cp_chain_head(const cp_relay *relay, int domain);

/* The rank's neighbours within its domain. The head has no parent. */
cp_family cp_chain_family(const cp_relay *relay);

/* Sets the relay's length, and returns where its piece starts. */
uint64_t cp_chain_piece(cp_relay *relay);

void cp_chain_describe(cp_relay *relay, const cp_family *family);

#endif

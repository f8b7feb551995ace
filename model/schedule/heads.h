/* Algorithms in which a few ranks of each domain, its heads, each take a part of the data: NVLS,
 * NVLS tree and CollNet direct.
 *
 * A part is summed at its head, joined with the same part of the other domains, and spread from
 * its head. Reduce-scatter stops after the join, and all-gather starts with it. */
#ifndef COLLPLAN_MODEL_SCHEDULE_HEADS_H
#define COLLPLAN_MODEL_SCHEDULE_HEADS_H

#include "model/schedule/relay.h"

typedef struct {
    bool domain_switch; /* a switch sums and spreads; otherwise the head deals with each rank */
    bool tree; /* a double binary tree joins the heads; otherwise the network's switch does */
} cp_head_scheme;

/* This is cp_builder.plan for any such algorithm. */
const char *cp_heads_plan(cp_schedule *schedule);

/* Describes what one lane does with one piece. */
void cp_heads_describe(cp_relay *relay, cp_head_scheme scheme);

#endif

/* The sizes at which one candidate overtakes another, found at a fraction of the cost of asking
 * cp_choose() at as many sizes. They tell ranges.c where to ask. */
#ifndef COLLPLAN_POLICY_PLAN_CROSSOVERS_H
#define COLLPLAN_POLICY_PLAN_CROSSOVERS_H

#include "model/predict.h"

typedef struct {
    /* The fastest candidate at bytes + 1 is not the one at bytes. A failure ends the search. */
    cp_status (*found)(void *context, uint64_t bytes);
    void *context;
} cp_crossover_sink;

/* Reports the crossovers from min_bytes up to max_bytes in order, among the candidates that a
 * query for the best allows at both. It is meant for about an octave at a time. */
cp_status cp_crossovers_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                             uint64_t max_bytes, cp_crossover_sink sink);

/* Whether the query allows a candidate at both ends, and it is never slower than the winner by more
 * than a tie in between. It too is meant for an octave, and says no where it cannot tell. */
bool cp_stays_tied(const cp_comm *comm, const cp_query *query, cp_candidate candidate,
                   cp_candidate winner, uint64_t min_bytes, uint64_t max_bytes);

#endif

/* Pairs of an algorithm and a protocol, whatever their channel counts: where each one wins, and
 * how long each takes. Comparisons and charts work with these. */
#ifndef COLLPLAN_POLICY_WHATIF_WINNERS_H
#define COLLPLAN_POLICY_WHATIF_WINNERS_H

#include "policy/plan/ranges.h"

/* Does what cp_ranges_find() does, and joins neighbours that differ only in their channel count.
 * On CP_OK the caller calls cp_ranges_free(). */
cp_status cp_winners_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                          uint64_t max_bytes, cp_ranges *winners, cp_error *err);

/* Returns the range from the first size at which a pair wins to the last. It is all zeros if the
 * pair never wins. */
cp_range cp_winning_span(const cp_ranges *winners, cp_candidate pair);

/* Predicts one pair at the best channel count that the query allows. It returns false if the pair
 * cannot run at the query's size, or the query's filter rules it out. */
bool cp_predict_pair(const cp_comm *comm, const cp_query *query, cp_candidate pair,
                     cp_prediction *prediction);

#endif

/* The sizes at which the answer to a query changes. */
#ifndef COLLPLAN_POLICY_PLAN_RANGES_H
#define COLLPLAN_POLICY_PLAN_RANGES_H

#include "model/candidate.h"

typedef struct {
    uint64_t min_bytes, max_bytes; /* inclusive */
    cp_candidate candidate;
} cp_range;

typedef struct {
    cp_range *items; /* in order of size, without gaps; neighbours differ */
    size_t count, capacity;
} cp_ranges;

/* Finds what cp_choose() gives from min_bytes, at least 1, to max_bytes. The query's size is not
 * read. On CP_OK the caller calls cp_ranges_free(). */
cp_status cp_ranges_find(const cp_comm *comm, const cp_query *query, uint64_t min_bytes,
                         uint64_t max_bytes, cp_ranges *ranges, cp_error *err);
void cp_ranges_free(cp_ranges *ranges);

/* Joins neighbours whose candidates are alike, under the first one's candidate. */
void cp_ranges_join(cp_ranges *ranges, bool (*alike)(cp_candidate, cp_candidate));

/* Returns the largest size, up to max_bytes, at which the query's filter is as it is at bytes. */
uint64_t cp_steady_until(const cp_query *query, uint64_t bytes, uint64_t max_bytes);

#endif

/* Runs on pairs of nodes, taken together: a bad node is slow with every partner, while a bad path
 * is slow between two nodes that are fast with others. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_PAIRS_H
#define COLLPLAN_EXEC_DIAGNOSE_PAIRS_H

#include <stdbool.h>

#include "base/error.h"

typedef struct {
    const char *hosts[2];
    bool slow;
} cp_pair_run;

typedef enum {
    CP_BAD_NODE,      /* hosts[0] is slow with every partner */
    CP_BAD_PATH,      /* the hosts are slow together, and each is fast with another */
    CP_NODE_OR_PATH,  /* the hosts are slow together, and another run is needed to tell why */
    CP_ALL_PAIRS_SLOW /* the cause is shared, or is hosts[0] if that is in every pair */
} cp_pair_verdict;

typedef struct {
    cp_pair_verdict verdict;
    const char *hosts[2];
    int slow_partners;   /* how many a bad node has */
    const char *next[2]; /* the pair to run next; NULL where any other node will do */
} cp_pair_finding;

/* Writes the findings, which borrow the names, and their number. findings must have room for 2 x
 * count. A pair that was ever slow counts as slow. Fewer than two different pairs give no finding.
 */
cp_status cp_compare_pairs(const cp_pair_run *runs, size_t count, cp_pair_finding *findings,
                           size_t *found, cp_error *err);

#endif

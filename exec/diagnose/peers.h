/* Sorts diagnosed runs into kinds, and compares them as a fleet. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_PEERS_H
#define COLLPLAN_EXEC_DIAGNOSE_PEERS_H

#include "exec/diagnose/runs.h"

/* Fills in the kinds and the fleet. A run that falls behind its peers becomes slow, and one that
 * stops before them becomes wrong. */
cp_status cp_compare_peers(cp_diagnosed_runs *result, double tolerance, cp_suspects *suspects,
                           cp_error *err);

#endif

/* Scoring a set of predictions group by group. */
#ifndef COLLPLAN_MODEL_SCORE_GROUPS_H
#define COLLPLAN_MODEL_SCORE_GROUPS_H

#include "model/score/score.h"

/* A prediction beside its measurement. Rows of one group and question are rival candidates; a row
 * whose question is "" has no rivals. */
typedef struct {
    char group[CP_NAME_SIZE], question[2 * CP_NAME_SIZE];
    double predicted_us, measured_us;
} cp_scored_row;

/* It starts zeroed, and its owner frees items. */
typedef struct {
    cp_scored_row *items;
    size_t count, capacity;
} cp_scored_rows;

/* Sorts the rows, and reports each group in the order of their names. */
cp_status cp_score_groups(cp_scored_rows *rows,
                          void (*report)(void *context, const char *group, cp_score score,
                                         cp_regret regret),
                          void *context, cp_error *err);

#endif

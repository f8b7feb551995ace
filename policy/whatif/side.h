/* A side is one scenario's answer to a training job: its step, at the workload's layout or at the
 * best one. Any number of sides can be set beside each other. */
#ifndef COLLPLAN_POLICY_WHATIF_SIDE_H
#define COLLPLAN_POLICY_WHATIF_SIDE_H

#include "policy/search/search.h"
#include "policy/whatif/scenario.h"

#define CP_MAX_SIDES 64

typedef struct {
    char name[CP_SIDE_NAME_SIZE];
    int nodes, chips;
    int accelerators;        /* the ranks, which are more than the chips on Trainium */
    char chip[CP_NAME_SIZE]; /* its model */
    bool runs_nccl;
    double price; /* of one chip for an hour, or 0; the caller sets it */

    cp_recipe recipe;
    cp_ranked_layout chosen;
    cp_ranking ranking; /* empty without a search; the caller frees its items */
    cp_error refusal;   /* why the side has no answer; empty if it has one */
} cp_side;

typedef enum {
    CP_LAYOUT_GIVEN,
    CP_LAYOUT_SEARCHED, /* by cp_layouts_search(), which takes fixed */
    CP_LAYOUT_RANKED    /* by cp_layouts_rank() */
} cp_layout_source;

/* Fills in a zeroed side. A failure's message is in the side's refusal. */
cp_status cp_side_answer(const cp_scenario *scenario, const cp_workload *workload,
                         cp_layout_source source, const char *fixed, cp_side *side);

static inline bool cp_side_answered(const cp_side *side)
{
    return !*side->refusal.message;
}

/* Returns the cost of a million tokens, in the price's currency, or NaN if there is no price. */
double cp_cost_per_million_tokens(const cp_side *side, const cp_step_prediction *step);

/* Returns the fastest or the cheapest side but except, which may be NULL. Those that fit in memory
 * come first. Returns NULL if no side has such a figure. */
const cp_side *cp_best_side(const cp_side *sides, size_t count, bool by_cost,
                            const cp_side *except);

/* Whether the ranges of two sides' times, or of their costs, overlap. Sides with the same chip
 * share most of their error, so they never count as overlapping. */
bool cp_sides_overlap(const cp_side *a, const cp_side *b, bool by_cost);

#endif

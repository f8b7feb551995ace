/* The time that one candidate takes, as named terms that add up to it. */
#ifndef COLLPLAN_MODEL_COST_H
#define COLLPLAN_MODEL_COST_H

#include <stddef.h>
#include <stdint.h>

#define CP_MAX_TERMS 8

typedef struct {
    const char *name;
    double us;
} cp_term;

typedef struct {
    double us;
    cp_term terms[CP_MAX_TERMS];
    size_t term_count;
    const char *bottleneck; /* the resource or the delay that accounts for most of the time */
    int channels_used;      /* small messages use fewer than they may */
    double chunk_bytes;     /* that a channel moves in one step */
} cp_cost;

#endif

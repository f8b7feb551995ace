/* The time that one candidate takes, as named terms that add up to it. */
#ifndef COLLPLAN_MODEL_COST_H
#define COLLPLAN_MODEL_COST_H

#include <stddef.h>
#include <stdint.h>

#define CP_MAX_TERMS 12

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
    double chunk_bytes;     /* what a channel moves in one step */
} cp_cost;

/* The model uses these in place of fmin() and fmax(), which are calls into libm. */
static inline double cp_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double cp_max(double a, double b)
{
    return a > b ? a : b;
}

/* Returns whichever term takes longer. */
static inline cp_term cp_longer(cp_term a, cp_term b)
{
    return a.us >= b.us ? a : b;
}

/* Returns the 8-norm, which is near the larger of two times and yet rises with both. */
double cp_smooth_max(double a, double b);

/* Adds time under a name. Names are compared by address. */
void cp_cost_add(cp_cost *cost, const char *name, double us);

/* Adds steps of a pipeline, each as long as the longest of its limits, under that limit's name.
 *
 * Resources that are nearly as busy get in its way, which is added as "contention". A step is the
 * 8-norm of the limits, plus contention times the 4-norm's excess over that. Both need only square
 * roots, which are exact on every CPU. With at most four limits, and contention at most
 * CP_MOST_CONTENTION, the step rises with every one of them. */
#define CP_MOST_CONTENTION 2.5
void cp_cost_add_steps(cp_cost *cost, double steps, const cp_term *limits, size_t count,
                       double contention);

#endif

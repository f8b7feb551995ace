/* The idea is that of DeepSeek's EPLB, which the frameworks follow: copy the busiest experts, and
 * then give the busiest copies to the idlest GPUs. This one knows the load exactly, whereas a real
 * one goes by earlier batches. */
#include "model/moe/balancer.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct {
    double rows;
    int index;
} share;

static int busier_first(const void *left, const void *right)
{
    const share *a = left, *b = right;

    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows) : a->index - b->index;
}

/* Lists the copies of all experts, each with an equal part of its expert's rows. */
static void replicate(const cp_moe_layer *layer, const double *counts, share *slots)
{
    int copies[CP_MOE_MAX_EXPERTS] = {0}; /* beyond the first */
    int listed = 0;

    for (int added = 0; added < layer->redundant; added++) {
        int hottest = 0;

        for (int i = 1; i < layer->experts; i++)
            if (counts[i] * (copies[hottest] + 1) > counts[hottest] * (copies[i] + 1))
                hottest = i;
        copies[hottest]++;
    }
    for (int i = 0; i < layer->experts; i++)
        for (int copy = 0; copy <= copies[i]; copy++, listed++)
            slots[listed] = (share){counts[i] / (copies[i] + 1), listed};
}

void cp_moe_balance(const cp_moe_layer *layer, double *counts)
{
    share slots[CP_MOE_MAX_EXPERTS], gpus[CP_MOE_MAX_EXPERTS];
    const share *next = slots;
    int local = cp_moe_local_experts(layer);

    replicate(layer, counts, slots);
    qsort(slots, (size_t)layer->experts + (size_t)layer->redundant, sizeof *slots, busier_first);
    for (int i = 0; i < layer->ep; i++)
        gpus[i] = (share){0, i};
    /* Every GPU takes one copy in each round, and the idlest picks first. */
    for (int round = 0; round < local; round++) {
        qsort(gpus, (size_t)layer->ep, sizeof *gpus, busier_first);
        for (int i = layer->ep - 1; i >= 0; i--, next++) {
            gpus[i].rows += next->rows;
            counts[(ptrdiff_t)gpus[i].index * local + round] = next->rows;
        }
    }
}

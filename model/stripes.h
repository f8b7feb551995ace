/* How a message is spread over rails, by the rule of aws-ofi-nccl's scheduler. */
#ifndef COLLPLAN_MODEL_STRIPES_H
#define COLLPLAN_MODEL_STRIPES_H

#include <stdint.h>

#define CP_STRIPE_ALIGNMENT 128 /* so that no LL128 line is split */

typedef struct {
    int count, first_rail, rails;
    uint64_t bytes, stripe_bytes; /* the last stripe takes what is left */
} cp_stripes;

typedef struct {
    int rail;
    uint64_t offset, bytes;
} cp_stripe;

/* Cuts a message into stripes. It gets one for each stripe_size begun, up to the number of rails,
 * and that count is then lowered to a divisor of the rails if one above 1 exists. The stripes take
 * consecutive rails from *cursor, which moves on past them. stripe_size must be at least
 * CP_STRIPE_ALIGNMENT times rails, so that no stripe is empty. */
static inline cp_stripes cp_stripes_cut(uint64_t bytes, uint64_t stripe_size, int rails,
                                        int *cursor)
{
    uint64_t wanted = bytes > stripe_size ? (bytes - 1) / stripe_size + 1 : 1;
    int count = wanted < (uint64_t)rails ? (int)wanted : rails;

    for (int divisor = count; divisor > 1; divisor--) {
        if (rails % divisor == 0) {
            count = divisor;
            break;
        }
    }

    uint64_t unit = (uint64_t)count * CP_STRIPE_ALIGNMENT;
    cp_stripes stripes = {count, *cursor, rails, bytes,
                          (bytes + unit - 1) / unit * CP_STRIPE_ALIGNMENT};

    *cursor = (*cursor + count) % rails;
    return stripes;
}

static inline cp_stripe cp_stripe_at(const cp_stripes *stripes, int index)
{
    uint64_t offset = (uint64_t)index * stripes->stripe_bytes;

    return (cp_stripe){(stripes->first_rail + index) % stripes->rails, offset,
                       index + 1 < stripes->count ? stripes->stripe_bytes
                                                  : stripes->bytes - offset};
}

#endif
